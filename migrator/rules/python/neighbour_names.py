"""Names that SciPy, scikit-learn and pandas have moved or removed."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.versions.fallbacks import expects_absence
from migrator.model import Finding
from migrator.rules.api.renaming.aliases import rename_aliases, respell, steps_to
from migrator.rules.api.renaming.spelling import stand_in
from migrator.rules.base import File, Rewrite, Rule
from migrator.syntax.edits import rename_attribute
from migrator.syntax.imports import rewrite_import
from migrator.tables.overrides.neighbours import ADVICE, ALIASES, MODULES, STAND_INS

_PACKAGES = re.compile(r"scipy|sklearn|pandas")


class NeighbourNames(Rule):
    name = "neighbour-names"
    summary = "Follows what SciPy, scikit-learn and pandas moved, and reports what they removed."
    why_safe = (
        "Each new name is the same function. The stand-ins for the images of scipy.misc "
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
        if not _PACKAGES.search(file.source.text) or file.modes.is_tensorflow_2:
            return
        places = [(n, module.resolve(n) or "") for _, n in steps_to(module, _LISTED)]
        imports = [
            (module.flow.statement_of(a), module.imported(a)) for a in module.nodes(ast.alias)
        ]
        # Code that tries one name and falls back on another is written for both releases.
        tried = {name for node, name in [*places, *imports] if expects_absence(module, node)}
        moved = ALIASES | _members_of_modules(module)
        yield from rename_aliases(module, {k: v for k, v in moved.items() if k not in tried})
        yield from respell(module, STAND_INS.keys() - tried, lambda n, _: [stand_in(STAND_INS[n])])
        yield from _whole_modules(module, tried)
        written = [(node, name) for node, name in places if isinstance(node, ast.Attribute)]
        for node, name in [*written, *imports]:
            advice = ADVICE.get(name) or ADVICE.get(name.rpartition(".")[0])
            if advice and name not in {*tried, *moved}:
                yield self.finding(node, f"{name} has been removed: {advice}")
        if "pandas" in file.source.text and "Rotation" not in file.source.text:
            for call, method in module.method_calls("as_matrix"):
                if not call.args and not call.keywords:
                    yield Rewrite.of(rename_attribute(file.source, method, "to_numpy"))


_LISTED = {*ALIASES, *STAND_INS, *ADVICE}


def _members_of_modules(module: Module) -> dict[str, str]:
    return {
        module.imported(alias): f"{MODULES[statement.module]}.{alias.name}"
        for statement in module.nodes(ast.ImportFrom)
        if statement.module in MODULES and not statement.level
        for alias in statement.names
        if alias.name != "*"
    }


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
