"""What is known of each definition of a file. None of it holds on to the file's tree."""

import ast
from collections.abc import Mapping

from msgspec import Struct, field

from migrator.analysis.calls.declared_fixtures import FixtureOptions
from migrator.analysis.names.bindings import Position
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.knowledge.effects import Effect

ANY_ATTRIBUTE = "*"
# Stands for a class's decorators, bases and metaclass, which may do anything with it.
CLASS_HEADER = "__class header__"
IMPORT_TIME = "<built on import>"  # The name of a site whose effect does not come from a name.


class Site(Struct, frozen=True):
    """The construct that has an effect."""

    what: str
    path: str
    line: int
    name: str = ""  # What it is imported as, or `.attribute`.
    function: str = ""  # The one that it is in, as `Class::method` or `function`.

    @classmethod
    def of(cls, module: Module, node: ast.AST) -> "Site":
        what = " ".join(module.source.code(node).split())
        if len(what) > 50:
            what = "." + node.attr if isinstance(node, ast.Attribute) else what[:47] + "..."
        name = module.resolve(node) or f".{getattr(node, 'attr', '')}"
        return cls(what, module.path, node.lineno, name, _function_around(module, node))  # type: ignore[attr-defined]

    def describe(self, seen_from: str) -> str:
        place = f"line {self.line}" if self.path == seen_from else f"{self.path}:{self.line}"
        return f"`{self.what}` ({place})"


def _function_around(module: Module, node: ast.AST) -> str:
    holders = [a for a in module.ancestors(node) if isinstance(a, Function | ast.ClassDef)]
    outermost = holders[-2:] if holders and isinstance(holders[-1], ast.ClassDef) else holders[-1:]
    return "::".join(holder.name for holder in reversed(outermost))


Effects = dict[Effect, Site]


class Code(Struct, eq=False):
    """A node of the call graph. `names` are dotted imports, or `:name` for the file's top level."""

    effects: Effects = field(default_factory=dict)
    names: dict[str, Site] = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)
    own_calls: dict[str, Site] = field(default_factory=dict)  # `self.name(...)`
    uncalled: frozenset[str] = frozenset()  # Functions among these names do not run.


class Summary(Code, eq=False):
    """All that a definition, or a part of one, may ever do."""

    now: Code = field(default_factory=Code)  # What happens as soon as it runs.
    result: Code = field(default_factory=Code)  # The callees whose result it gives.
    assigned: tuple[str, ...] = ()  # `self.name = ...`
    is_value: bool = False  # It is computed on import, not when it is called.
    # Its code is found through one of these.
    statements: tuple[Position, ...] = ()
    nodes: list[ast.AST] | None = None


class ClassSummary(Struct):
    bases: list[str]
    members: dict[str, Summary]
    fixtures: dict[str, FixtureOptions] = field(default_factory=dict)  # The members that are such.
    marked: tuple[str, ...] = ()  # The fixtures that its `usefixtures` name.


class FileSummary(Struct):
    """`imports` maps a top-level name to what it was imported from."""

    definitions: Mapping[str, Summary] = field(default_factory=dict)
    classes: Mapping[str, ClassSummary] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    fixtures: dict[str, FixtureOptions] = field(
        default_factory=dict
    )  # By the name of the function.
