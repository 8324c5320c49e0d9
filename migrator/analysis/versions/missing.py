"""Finds the imports and dotted names of a file that a supported release does not have."""

import ast
import re
from collections.abc import Iterator
from functools import reduce
from operator import or_

from msgspec import Struct

from migrator.analysis.names.module import Module, Reference
from migrator.analysis.names.project import Project
from migrator.analysis.versions.fallbacks import depends_on_version, expects_absence, reached_in
from migrator.knowledge import existence
from migrator.knowledge.existence import EVERY, PACKAGES

_SWITCH_TO_KERAS_2 = "TF_USE_LEGACY_KERAS"
_OWNER = r"\b(?:tf|tensorflow|np|numpy|keras|K)\b[\w.]*"
_MAY_ASSIGN = re.compile(r"(?m)^[^#\n.(]*(?:\.[\w.]+[ \t]*=|setattr\()[^#\n]*")
_ASSIGNS = re.compile(rf"{_OWNER}\.(\w+)\s*=(?!=)|setattr\({_OWNER},\s*.(\w+)")


class Missing(Struct, frozen=True):
    line: int
    name: str  # Up to the step that fails.
    releases: int  # Those in which it is reached and fails.


class _Name(Struct, frozen=True):
    """A module that is imported, and the attributes that are taken from it."""

    module: str
    attributes: tuple[str, ...] = ()
    is_taken: bool = False  # The first of them by `from module import`.

    def __str__(self) -> str:
        return ".".join([self.module, *self.attributes])

    def lacking(self) -> int:
        there = existence.takeable_in if self.is_taken else existence.present_in
        return EVERY & ~there(self.module, self.attributes)

    def up_to_failure(self) -> "_Name":
        counts = range(len(self.attributes) + 1)
        starts = (_Name(self.module, self.attributes[:count], self.is_taken) for count in counts)
        return next(each for each in starts if each.lacking() == self.lacking())


def missing_names(module: Module, project: Project) -> Iterator[Missing]:
    aliases = ((alias, _of_import(module, alias)) for alias in module.nodes(ast.alias))
    names: dict[ast.alias | ast.expr, _Name] = {alias: name for alias, name in aliases if name}
    imports = sorted(set(names.values()), key=lambda name: (-len(str(name)), name.module))
    uses = [(each, name) for each in module.references if (name := _of_use(module, each, imports))]
    names |= {reference.node: name for reference, name in uses}
    absent: dict[ast.AST, int] = {node: name.lacking() for node, name in names.items()}
    told = dict(absent)
    for reference, _ in uses:  # What fails is told once, where it is bound.
        for binding in reference.bindings if absent[reference.node] else ():
            told[reference.node] &= ~absent.get(module.assigned_value(binding) or binding, 0)
    for node, name in names.items():
        if told[node] and (releases := told[node] & _fails_in(module, node, absent)):
            failing = name.up_to_failure()
            if not _is_provided(project, failing):
                yield Missing(node.lineno, str(failing), releases)


def _of_import(module: Module, alias: ast.alias) -> _Name | None:
    statement = module.parent(alias)
    name = _Name(alias.name)
    if isinstance(statement, ast.ImportFrom):
        source = "" if statement.level else statement.module or ""
        name = _Name(source, () if alias.name == "*" else (alias.name,), is_taken=True)
    return name if name.module.partition(".")[0] in PACKAGES else None


def _of_use(module: Module, reference: Reference, imports: list[_Name]) -> _Name | None:
    """`imports` are those of the file, longest first."""
    steps = reference.dotted.split(".")
    if steps[0] not in PACKAGES or (not reference.bindings and _is_guessed(reference)):
        return None
    bound = steps[: len(steps) - len(reference.chain) + 1]  # What the first name stands for.
    if (module.resolve(reference.chain[0]) or "").partition(".")[0] not in PACKAGES:
        bound = steps  # Another file has imported it, and passes it on.
    if not isinstance(getattr(reference.node, "ctx", None), ast.Load):
        steps.pop()
    # It matters how a module was reached: `tensorflow.python` is no attribute, for one.
    for name in imports:
        start = str(name).split(".")
        if bound[: len(start)] == start:
            return _Name(name.module, tuple(steps[name.module.count(".") + 1 :]), name.is_taken)
    modules = (".".join(bound[:count]) for count in range(len(bound), 1, -1))
    home = next((each for each in modules if existence.importable_in(each) == EVERY), steps[0])
    return _Name(home, tuple(steps[home.count(".") + 1 :]), is_taken=len(bound) > 1)


def _is_guessed(reference: Reference) -> bool:
    """An unbound name is taken to come from a star import, though a notebook has its own."""
    return getattr(reference.chain[0], "id", "") in ("display", "get_ipython", "In", "Out")


def _fails_in(module: Module, node: ast.AST, absent: dict[ast.AST, int]) -> int:
    """The releases in which `node` is reached with no fallback."""
    if expects_absence(module, node) or depends_on_version(module, node):
        return 0
    releases = reached_in(module, node)
    for outer in module.ancestors(node):
        if isinstance(outer, ast.If) and "TYPE_CHECKING" in module.source.code(outer.test):
            return 0
        if isinstance(outer, ast.ExceptHandler) and isinstance(
            tried := module.parent(outer), ast.Try
        ):
            inside = [absent[n] for each in tried.body for n in module.walk(each) if n in absent]
            # A fallback is not reached where what it stands in for is there.
            if inside and expects_absence(module, tried.body[0]):
                releases &= reduce(or_, inside)
    return releases


def _is_provided(project: Project, name: _Name) -> bool:
    """Whether the project has a package of that name, adds the attribute, or asks for Keras 2."""
    package, *steps = str(name).split(".")
    if project.has_module(package):
        return True
    if bool(name.attributes) and steps[-1] in project.overall(_assigned):
        return True
    is_keras = package == "tensorflow" and not {"keras", "layers", "rnn_cell"}.isdisjoint(steps)
    return is_keras and project.mentions_anywhere(_SWITCH_TO_KERAS_2)


def _assigned(project: Project) -> set[str]:
    """The attributes that the project gives to the packages."""
    texts = map(project.saved, project.paths)
    lines = (line for text in texts for line in _MAY_ASSIGN.findall(text))
    return {"".join(found) for line in lines for found in _ASSIGNS.findall(line)}
