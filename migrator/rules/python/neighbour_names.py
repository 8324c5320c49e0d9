"""Names that SciPy, scikit-learn, pandas and other libraries have moved or removed."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module, is_within
from migrator.analysis.versions.fallbacks import expects_absence
from migrator.knowledge import store
from migrator.knowledge.overrides.neighbours import ADVICE, ALIASES, MODULES, STAND_INS
from migrator.model.results import Finding
from migrator.rules.api.renaming.aliases import rename_aliases, respell, steps_to
from migrator.rules.api.renaming.imports import needs_pass
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.edits import rename_attribute, replace
from migrator.source.imports import rewrite_import

_OLD_STYLE = re.compile(r"(.seaborn)(?!-v0_8)((?:-[a-z-]+)?.)")
_GONE = "pkg_resources"
_LISTED = {*ALIASES, *STAND_INS, *ADVICE}
_MOVED = {*ALIASES, *MODULES}
_PACKAGES = ("skimage", *sorted({name.partition(".")[0] for name in _LISTED}))


class NeighbourNames(Rule):
    name = "neighbour-names"
    summary = "Follows what SciPy, pandas, pkg_resources and others moved, and reports the rest."
    why_safe = (
        "Each new name is the same function. The helpers for the images of scipy.misc "
        "stretch and round values as those did."
    )
    mechanical = True
    tensorflow = False
    before = """\
from scipy.misc import logsumexp

total = logsumexp([1.0, 2.0])
"""
    after = """\
from scipy.special import logsumexp

total = logsumexp([1.0, 2.0])
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module = file.module
        if not file.source.mentions(_PACKAGES) or file.modes.is_tensorflow_2:
            return
        known = _LISTED | store.lost_neighbours()
        places = [(n, module.resolve(n) or "") for _, n in steps_to(module, known)]
        imports = [
            (module.flow.statement_of(a), module.imported(a)) for a in module.nodes(ast.alias)
        ]
        # Code that tries one name and falls back on another is written for both releases.
        tried = {name for node, name in [*places, *imports] if expects_absence(module, node)}
        if _GONE not in tried:  # Its import fails before any use can.
            tried = {name for name in tried if not is_within(name, _GONE)}
        moved = ALIASES | _members_of_modules(module)
        yield from rename_aliases(module, {k: v for k, v in moved.items() if k not in tried})
        yield from respell(module, STAND_INS.keys() - tried, lambda n, _: [helper(STAND_INS[n])])
        yield from _whole_modules(module, tried)
        replaced = {*moved, *STAND_INS} - tried
        spare = _spare_imports(module, replaced)
        for alias in spare:
            statement = module.flow.statement_of(alias)
            assert isinstance(statement, ast.Import)
            leave_pass = needs_pass(module, statement)
            yield Rewrite.of(rewrite_import(file.source, statement, [alias], leave_pass=leave_pass))
        imports = [each for each in imports if not (spare and each[1] == _GONE)]
        written = [(node, name) for node, name in places if isinstance(node, ast.Attribute)]
        for node, name in [*written, *imports]:
            if (advice := _advice(name)) and name not in {*tried, *replaced}:
                yield self.finding(node, f"{name} has been removed: {advice}")
        yield from _members(module)


def _advice(name: str) -> str:
    """Empty for a name that is still there, or whose module has moved as a whole."""
    outwards = [name.rsplit(".", depth)[0] for depth in range(name.count(".") + 1)]
    if advice := next((ADVICE[each] for each in outwards if each in ADVICE), ""):
        return advice
    if store.lost_neighbours().isdisjoint(outwards) or not _MOVED.isdisjoint(outwards):
        return ""
    return f"look for its successor in the release notes of {outwards[-1]}"


def _members(module: Module) -> Iterator[Rewrite]:
    source = module.source
    if source.mentions("pandas") and not source.mentions("Rotation"):
        for call, method in module.method_calls("as_matrix"):
            if not call.args and not call.keywords:
                yield Rewrite.of(rename_attribute(source, method, "to_numpy"))
    for call in module.nodes(ast.Call) if source.mentions("seaborn") else ():
        if re.search(r"style\.(use|context)$", module.resolve(call.func) or ""):
            for text in (each for each in module.walk(call) if isinstance(each, ast.Constant)):
                if old := _OLD_STYLE.fullmatch(source.code(text)):
                    yield Rewrite.of(replace(source, text, f"{old[1]}-v0_8{old[2]}"))
    for node in module.attributes("A") if source.mentions("sparse") else ():
        is_own = getattr(node.value, "id", "") == "self" or module.resolve(node)
        if isinstance(node.ctx, ast.Load) and not is_own:
            parts = helper("lib_dense"), "(", source.span(node.value), ")"
            yield Rewrite.of(replace(source, node, *parts))


def _members_of_modules(module: Module) -> dict[str, str]:
    return {
        module.imported(alias): f"{MODULES[statement.module]}.{alias.name}"
        for statement in module.nodes(ast.ImportFrom)
        if statement.module in MODULES and not statement.level
        for alias in statement.names
        if alias.name != "*"
    }


def _spare_imports(module: Module, replaced: set[str]) -> list[ast.alias]:
    """`import pkg_resources` would fail, and goes if all that it is used for has been replaced."""
    used = {
        ".".join(r.dotted.split(".")[:2]) for r in module.references if is_within(r.dotted, _GONE)
    }
    aliases = (alias for each in module.nodes(ast.Import) for alias in each.names)
    return [alias for alias in aliases if alias.name == _GONE and used <= replaced]


def _whole_modules(module: Module, tried: set[str]) -> Iterator[Rewrite]:
    """`import a.b as c` gets the new module, and `import a.b` still binds `a`."""
    for statement in module.nodes(ast.Import):
        old = [alias for alias in statement.names if alias.name in MODULES.keys() - tried]
        added = [
            [f"import {MODULES[alias.name]} as {alias.asname}"]
            if alias.asname
            else [f"import {alias.name.partition('.')[0]}"]
            for alias in old
        ]
        if old:
            yield Rewrite.of(rewrite_import(module.source, statement, old, added))
