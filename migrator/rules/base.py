"""What a rule is, and what it is given."""

import ast
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from msgspec import Struct

from migrator.analysis.flow.numbers import Numbers
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.model.options import Options
from migrator.model.results import Finding
from migrator.planning.dialect import Dialect
from migrator.planning.modes.choices import Modes
from migrator.source.edits import Edit


class Rewrite(Struct, frozen=True):
    """Edits that stand or fall together, and the packages that the result needs."""

    edits: Sequence[Edit]
    requires: Sequence[str] = ()

    @classmethod
    def of(cls, *edits: Edit, requires: Sequence[str] = ()) -> "Rewrite":
        return cls(edits, requires)


class File:
    """The file that is being migrated, with the analyses that rules share."""

    def __init__(
        self,
        module: Module,
        project: Project,
        options: Options,
        read_as: Dialect,
        notebook: bool,
        first: Sequence["Rule"] = (),
    ) -> None:
        self.module = module
        self.source = module.source
        self.project = project
        self.options = options
        self.read_as = read_as
        self.notebook = notebook
        self.first = first  # Rules for this file alone.

    @cached_property
    def modes(self) -> Modes:
        return Modes(self.module, self.project, self.options, self.read_as)

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.project)

    def is_skipped(self, node: ast.expr | ast.stmt) -> bool:
        return node.lineno in self.modes.skipped_lines

    def runs_eagerly(self, node: ast.AST) -> bool:
        """Whether `node` is in code that is known to run eagerly after the migration."""
        return self.modes.runs_eagerly(node)


class Rule:
    """One kind of rewrite. Each module of this package that defines a subclass is found."""

    name: ClassVar[str]
    summary: ClassVar[str]
    why_safe: ClassVar[str]
    # A whole file, and what this rule alone makes of it.
    before: ClassVar[str]
    after: ClassVar[str]
    # A reviewer can pass over its changes.
    mechanical: ClassVar[bool] = False
    # Runs only with `--eager`.
    eager: ClassVar[bool] = False
    # Its conversions are all bold, so only `--verify` has them written.
    is_bold: ClassVar[bool] = False
    # Not run on TensorFlow 2 code. False only where it mends a name that Python or NumPy removed.
    tensorflow: ClassVar[bool] = True
    # Where two rules replace the same span, the lower number wins.
    order: ClassVar[int] = 50

    def apply(self, file: File) -> Iterable[Rewrite | Finding]:
        raise NotImplementedError

    def finding(self, node: ast.AST, message: str, kind: str = "") -> Finding:
        """`message` gives the cause and what to do. `kind` tells a rule's causes apart."""
        cause = f"{self.name}:{kind}" if kind else ""
        return Finding(getattr(node, "lineno", 1), self.name, message, cause=cause)
