"""Traces a value back through a test's statements, to what can differ from run to run."""

import ast
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from msgspec import Struct, field

from migrator.analysis.calls.kinds import STATIC_ATTRIBUTES
from migrator.analysis.flow.values import Values
from migrator.analysis.graph.graph_checks import GraphChecks
from migrator.analysis.names.bindings import start_of
from migrator.analysis.names.scopes import COMPREHENSIONS, Function, children
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Obstacle

# Each run is traced through the whole test, so this keeps the time linear in its length.
MAX_RUNS = 200


class Origin(Enum):
    """Why a value depends on when it is computed."""

    FEED = auto()
    DRAW = auto()
    ASSIGN = auto()
    READ = auto()  # Of a variable that the test assigns to.
    NEXT = auto()
    ERROR = auto()  # It may be the op that an expected error comes from.


class Step(Struct, eq=False):
    """One statement that builds part of the graph, or several that cannot be parted."""

    statements: list[ast.stmt]

    @property
    def first(self) -> ast.stmt:
        return self.statements[0]

    @property
    def last(self) -> ast.stmt:
        return self.statements[-1]


class Dependencies(Struct):
    """What a value depends on: `steps` are only those that lead to one of the `origins`."""

    origins: dict[ast.AST, Origin] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    statements: set[ast.stmt] = field(default_factory=set)  # Every one, static ones too.

    def of_kind(self, *kinds: Origin) -> list[ast.AST]:
        return [node for node, kind in self.origins.items() if kind in kinds]


class Program:
    """The statements of one test, and the marks that the readers leave on them."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self.module = values.module
        self.function = values.test.node
        self.checks = GraphChecks(values)
        self.tensors = self.checks.tensors
        self.doubts: list[Obstacle] = []
        self.origins: dict[ast.AST, Origin] = {}
        self.understood: set[ast.AST] = set()  # Constructs of TensorFlow 1 that will be gone.
        self.opaque: set[ast.AST] = set()  # Traces end at these: they hold state of their own.
        self.unwrapped: dict[ast.AST, list[ast.stmt]] = {}  # What stays of blocks that go.
        self.removed: set[ast.stmt] = set()
        self.spent: set[ast.AST] = set()  # Uses of a name that will be gone.
        self._steps: dict[ast.stmt, Step] = {}
        self._direct: dict[ast.AST, tuple[list[ast.AST], list[ast.stmt]]] = {}
        self.uses: dict[ast.AST, list[ast.Name]] = {}
        self.changes: dict[str, list[ast.stmt]] = {}
        for node in values.nodes:
            if isinstance(node, ast.Name) and self._is_read(node):
                for binding in self.module.flow.reaching(node):
                    self.uses.setdefault(binding, []).append(node)
            elif isinstance(node, ast.stmt):
                for name in self._changed_by(node):
                    self.changes.setdefault(name, []).append(node)

    def doubt(self, cause: Cause, node: ast.AST) -> None:
        """Notes a guess in what is written, which even plain code needs a run to bear out."""
        self.doubts.append(Obstacle.at(cause, node))

    def step(self, statement: ast.stmt) -> Step:
        return self._steps.setdefault(statement, Step([statement]))

    def statement_of(self, node: ast.AST) -> ast.stmt:
        return self.module.flow.statement_of(node)

    def target_of(self, value: ast.AST) -> ast.Name | None:
        """`name`, if `name = value` is a statement of the test's own body."""
        statement = self.module.parent(value)
        if isinstance(statement, ast.Assign) and self.module.function_of(value) is self.function:
            only = statement.targets[0]
            return only if len(statement.targets) == 1 and isinstance(only, ast.Name) else None
        return None

    def binding_of(self, node: ast.AST) -> ast.AST | None:
        """The one binding that a name can have."""
        bindings = self.module.flow.reaching(node) if isinstance(node, ast.Name) else []
        return bindings[0] if len(bindings) == 1 else None

    def bound_by(self, step: Step) -> list[ast.Name]:
        return [
            node
            for statement in step.statements
            for node in self.module.walk(statement)
            if isinstance(node, ast.Name)
            and isinstance(node.ctx, ast.Store)
            and node not in self.opaque
            and self.module.scope_of(node).node is self.function
        ]

    def context(self, node: ast.AST) -> list[tuple[ast.AST, int]]:
        """The loops, branches and blocks around `node` that will remain, outermost first."""
        found = []
        for ancestor in self.module.ancestors(node):
            if ancestor is self.function:
                break
            if isinstance(node, ast.stmt) and ancestor not in self.unwrapped:
                found.append((ancestor, id(self.module.flow.block_of(node))))
            elif isinstance(
                ancestor, (ast.Lambda, ast.IfExp, ast.BoolOp, ast.While, *COMPREHENSIONS)
            ):
                found.append((ancestor, 0))
            node = ancestor
        return found[::-1]

    def always_precedes(self, earlier: ast.AST, later: ast.AST) -> bool:
        outer = self.context(earlier)
        return start_of(earlier) < start_of(later) and self.context(later)[: len(outer)] == outer

    def trace(self, node: ast.AST) -> Dependencies:
        trace = Dependencies()
        dynamic: set[ast.AST] = set()
        readers: dict[ast.AST, list[ast.AST]] = {}
        pending, seen = [node], {node}
        while pending:
            current = pending.pop()
            marked, needed = self._needs(current)
            if current in self.origins and current is not node:
                marked = [*marked, current]
            if found := {mark: self.origins[mark] for mark in marked if mark in self.origins}:
                trace.origins |= found
                dynamic.add(current)
            for statement in needed:
                readers.setdefault(statement, []).append(current)
                trace.statements.add(statement)
                for member in self.step(statement).statements:
                    readers.setdefault(member, []).append(statement)
                    if member not in seen:
                        seen.add(member)
                        pending.append(member)
        spreading = list(dynamic)
        while spreading:
            fresh = set(readers.get(spreading.pop(), [])) - dynamic
            dynamic |= fresh
            spreading += fresh
        steps = {self.step(s) for s in dynamic & trace.statements}  # type: ignore[arg-type]
        trace.steps = sorted(steps, key=lambda step: start_of(step.first))
        return trace

    def _needs(self, node: ast.AST) -> tuple[list[ast.AST], list[ast.stmt]]:
        """The names and calls in `node` that feed its value, and the statements behind them."""
        if node not in self._direct:
            marked: list[ast.AST] = []
            needed: list[ast.stmt] = list(self._controls(node))
            for part in self._parts(node):
                marked.append(part)
                if isinstance(part, ast.Name) and self._is_read(part):
                    needed += self._behind(part)
            self._direct[node] = marked, needed
        return self._direct[node]

    def _controls(self, node: ast.AST) -> Iterator[ast.With]:
        """The `control_dependencies` blocks around `node`, on which its ops depend."""
        for block, _ in self.context(node):
            names = (
                self.values.tensorflow_name(i.context_expr) for i in getattr(block, "items", [])
            )
            if isinstance(block, ast.With) and "control_dependencies" in names:
                yield block

    def _behind(self, name: ast.Name) -> Iterator[ast.stmt]:
        if not self.values.is_graph(name) and name.id not in self.changes:
            return
        for binding in self.module.flow.reaching(name):
            is_local = self.module.function_of(binding) is self.function
            if is_local and isinstance(binding, ast.Name) and binding not in self.opaque:
                if self.module.scope_of(binding).node is self.function:
                    yield self.statement_of(binding)
                yield from (s for s in self.changes.get(name.id, []) if self.values.is_graph(s))

    def _parts(self, node: ast.AST) -> Iterator[ast.AST]:
        pending = [node.iter if isinstance(node, ast.For) else node]
        if isinstance(node, ast.With):
            pending = list(node.items)
        entered = set()
        while pending:
            part = pending.pop()
            if isinstance(part, ast.Call) and self.values.run_of(part):
                continue
            if isinstance(part, ast.Attribute) and part.attr in STATIC_ATTRIBUTES:
                continue
            if isinstance(part, ast.Name | ast.Call):
                yield part
            # A local function builds anew wherever it is used.
            local = self.binding_of(part)
            is_local = isinstance(local, Function) and self.module.function_of(local) is not None
            if is_local and local not in entered:
                entered.add(local)
                pending += local.body  # type: ignore[union-attr]
            if part not in self.opaque:
                pending += children(part)

    def _is_read(self, name: ast.Name) -> bool:
        return isinstance(name.ctx, ast.Load) or isinstance(self.module.parent(name), ast.AugAssign)

    def _changed_by(self, statement: ast.stmt) -> Iterable[str]:
        """The names of the objects that a statement may change in place."""
        owners: list[ast.expr] = []
        if isinstance(statement, ast.Assign):
            owners = [t for t in statement.targets if isinstance(t, ast.Subscript | ast.Attribute)]
        elif isinstance(statement, ast.AugAssign) and not self.values.is_graph(statement.target):
            owners = [statement.target]
        elif isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
            is_check = getattr(call.func, "attr", "").startswith("assert")
            if not is_check and not self.values.run_of(call):
                owners = [call.func, *call.args]
        for owner in owners:
            while isinstance(owner, ast.Subscript | ast.Attribute):
                owner = owner.value
            if isinstance(owner, ast.Name) and not self.module.resolve(owner):
                yield owner.id


def mark_draws(program: Program) -> None:
    """Marks the calls that build random ops."""
    values = program.values
    for node in values.nodes:
        user = program.module.index.parents[node]
        is_named = isinstance(node, ast.Name | ast.Attribute) and isinstance(user, ast.Call)
        if is_named and isinstance(node, ast.expr) and values.effect(node) & Effect.RANDOM:
            program.origins[user] = Origin.DRAW
