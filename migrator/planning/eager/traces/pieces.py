"""The statements of a test that only build, and which of them each one needs."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property

from migrator.analysis.graph.expectations import expected_error
from migrator.analysis.graph.graph_checks import GraphCheck
from migrator.analysis.names.bindings import LOOPS, start_of
from migrator.analysis.names.references import root_of, source_of
from migrator.analysis.names.scopes import Function
from migrator.planning.eager.resources import Resources
from migrator.planning.eager.steps import Origin, Program
from migrator.source.statements import owns_lines

# Inside a function, `tf.test.TestCase` makes these an op, which runs late or never.
_DEFERRED = (
    *("assertAll", "assertNotAll", "assertNear", "assertArrayNear", "assertNDArrayNear"),
    *("assertShapeEqual", "assertDTypeEqual", "assertDictEqual"),
)
_READ_DATASETS = ("getNext", "assertDataset")
_LEAVING = (ast.Return, ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal, ast.Await)


class Pieces:
    """A piece is a whole statement that runs nothing. Any other statement is fixed in its place."""

    def __init__(self, program: Program, resources: Resources, fixed: set[ast.stmt]) -> None:
        self.program = program
        self.checks = {
            node: check
            for node, check in program.checks.found.items()
            if not (check is GraphCheck.STATIC_SHAPE and self._is_described(node))
        }
        self.all: list[ast.stmt] = []
        self.fixed: list[ast.stmt] = []
        self._module, self._values = program.module, program.values
        self._staying = fixed
        self._resources = {each.call for each in resources.all}
        self._owner: dict[ast.AST, ast.stmt] = {}
        self._needs: dict[ast.AST, set[ast.stmt]] = {}
        self._split(program.function.body)
        self._building: set[ast.stmt] = set()
        for piece in self.all:
            self._owner |= dict.fromkeys(self._module.walk(piece), piece)
        for piece in self.all:
            if self.checks_in([piece]) or any(map(self.is_built, self.reads(piece))):
                self._building.update([] if self.is_closure(piece) else [piece])

    def of(self, node: ast.AST) -> ast.stmt | None:
        return self._owner.get(node)

    def checks_in(self, code: Iterable[ast.AST]) -> dict[ast.AST, GraphCheck]:
        """With those of the local functions that the code may call."""
        found: dict[ast.AST, GraphCheck] = {}
        pending, seen = list(code), set[ast.stmt | None]()
        while pending:
            part = pending.pop()
            found |= {n: self.checks[n] for n in self._module.walk(part) if n in self.checks}
            for name in self.reads(part):
                local = {self.of(each) for each in self._module.flow.reaching(name)} - seen
                seen |= local
                pending += (each for each in local if each and self.is_closure(each))
        return found

    def reads(self, code: ast.AST) -> list[ast.Name]:
        """Where the code reads a variable of the test."""
        module = self._module
        scope = module.index.scopes[self.program.function]
        return [
            node
            for node in module.walk(code)
            if isinstance(node, ast.Name)
            and (type(node.ctx) is ast.Load or isinstance(module.parent(node), ast.AugAssign))
            and module.scope_of(node).owner(node.id) is scope
            and node not in self.program.spent
        ]

    def _is_described(self, node: ast.AST) -> bool:
        """Whether a spec, or the checked function's traced result, answers for this tensor."""
        module, root = self.program.module, root_of(node)  # type: ignore[arg-type]
        bindings = module.flow.reaching(root) if isinstance(root, ast.Name) else []
        code = [root, *filter(None, (source_of(module, each) for each in bindings))]
        return any(not self.program.spent.isdisjoint(module.walk(each)) for each in code)

    def is_built(self, name: ast.Name) -> bool:
        """Whether its value is part of the graph, or was taken from such a part."""
        bindings = self._module.flow.reaching(name)
        if not self.program.opaque.isdisjoint(bindings) or self.is_argument(name):
            return False
        return self.program.tensors.are_in(name) or any(
            self.of(each) in self._building for each in bindings
        )

    def is_argument(self, name: ast.Name) -> bool:
        """Whether it is a tensor that is there eagerly, and so has to be passed to a function."""
        match [self._module.parent(each) for each in self._module.flow.reaching(name)]:
            case [ast.For(ast.Name(), listed) as loop] if not self.of(loop):
                return self._lists_constants(listed)
        return self.program.tensors.is_given(name)

    def _lists_constants(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name) and any(self.changes(node)):
            return False
        items = getattr(self._module.value_of(node), "elts", [])
        return bool(items) and all(map(self.program.tensors.is_constant, items))

    def is_constant(self, piece: ast.stmt) -> bool:
        value = getattr(piece, "value", piece)
        is_named = self.program.target_of(value) is not None and self.program.tensors.is_constant(
            value
        )
        return is_named and not self.needed_by(piece) and not self.checks_in([piece])

    def is_placeholder(self, piece: ast.stmt) -> bool:
        return self.program.origins.get(getattr(piece, "value", piece)) is Origin.FEED

    def needed_by(self, code: ast.AST) -> set[ast.stmt]:
        """The pieces that it takes values from, directly or not."""
        if code not in self._needs:
            found = self._needs[code] = set()
            for piece in set(self._direct(code)) - {code}:
                found |= {piece, *self.needed_by(piece)}
            found.discard(code)
        return self._needs[code]

    def needed_by_all(self, code: Iterable[ast.AST]) -> set[ast.stmt]:
        return {piece for each in code for piece in self.needed_by(each)}

    def _direct(self, code: ast.AST) -> Iterator[ast.stmt]:
        for name in filter(self.is_built, self.reads(code)):
            bindings = self._module.flow.reaching(name)
            yield from filter(None, map(self.of, bindings))
            first = min(map(start_of, bindings), default=(0, 0))
            changes = (
                each for each in self.changes(name) if first < start_of(each) < start_of(name)
            )
            yield from filter(None, map(self.of, changes))

    def changes(self, name: ast.Name) -> Iterator[ast.stmt]:
        """The statements that may change the object in place."""
        values = self._values
        is_tensor = bool(values.tensorflow_name(self._module.value_of(name)))
        for statement in self.program.changes.get(name.id, []):
            call = statement.value if isinstance(statement, ast.Expr) else None
            if not isinstance(call, ast.Call):
                yield statement
            elif getattr(root_of(call.func), "id", "") == name.id:
                yield from [] if values.own_method(call) else [statement]
            elif not (is_tensor or values.tensorflow_name(call) or self.is_anchor(call)):
                yield from [] if self._is_expected_to_fail(statement) else [statement]

    def is_anchor(self, node: ast.AST) -> bool:
        """Whether it has to happen eagerly, where it stands."""
        return node in self._anchors

    @cached_property
    def _anchors(self) -> set[ast.AST]:
        program, values, module = self.program, self._values, self._module
        found: set[ast.AST] = {run.call for run in values.runs}
        found |= {node for node, kind in program.origins.items() if kind is Origin.NEXT}
        found |= {node for node in program.opaque if isinstance(node, ast.Call)}
        found.update(call for call in values.calls if self._is_eager(call))
        for node in values.nodes:
            is_own = isinstance(node, _LEAVING) and module.function_of(node) is program.function
            is_stored = isinstance(node, ast.Attribute) and type(node.ctx) is ast.Store
            if is_own or (is_stored and values.own_method(node)):
                found.add(node)
        # So has whatever may call a local function that holds one of these.
        for node in values.nodes:
            function = node.value if isinstance(node, ast.Assign) else node
            if isinstance(function, Function | ast.Lambda) and found & {*module.walk(function)}:
                binding = program.target_of(function) or function
                found.update(program.uses.get(binding, []))
        return found

    def _is_eager(self, call: ast.Call) -> bool:
        program, values = self.program, self._values
        reached = values.callee(call.func).reached
        methods = [values.own_method(call), *(name for each in reached for name in each.attributes)]
        return bool(
            (call in self._resources and not self._is_expected_to_fail(call))
            or any(each.startswith((*_DEFERRED, *_READ_DATASETS)) for each in methods)
            or (program.target_of(call) and values.tensorflow_name(call).endswith("Optimizer"))
            or program.checks.is_whole_test(call)
        )

    def _is_expected_to_fail(self, node: ast.AST) -> bool:
        blocks = (each for each in self._module.ancestors(node) if isinstance(each, ast.With))
        return any(expected_error(self._values, i.context_expr) for b in blocks for i in b.items)

    def is_closure(self, piece: ast.stmt) -> bool:
        """Whether it defines a function, which takes no tensor from around it."""
        is_function = isinstance(piece, Function) or (
            isinstance(piece, ast.Assign) and isinstance(piece.value, ast.Lambda)
        )
        return is_function and not any(map(self.is_built, self.reads(piece)))

    def _split(self, block: list[ast.stmt]) -> None:
        program = self.program
        for statement in block:
            if statement in program.unwrapped:
                self._split(program.unwrapped[statement])
            elif statement in program.removed:
                continue
            elif self._can_move(statement):
                self.all.append(statement)
            else:
                self.fixed.append(statement)
                for inner in blocks_of(statement):
                    self._split(inner)

    def _can_move(self, statement: ast.stmt) -> bool:
        module = self._module
        nodes = module.walk(statement)
        inside = set(nodes)
        return (
            owns_lines(module.source, statement)
            and not module.source.code(statement).startswith("elif")
            and inside.isdisjoint(self._staying)
            and inside.isdisjoint(self._anchors)
            and not any(self.is_placeholder(n) for n in nodes[1:] if isinstance(n, ast.stmt))
            and all(
                any(isinstance(a, LOOPS) and a in inside for a in module.ancestors(node))
                for node in nodes
                if isinstance(node, ast.Break | ast.Continue)
            )
        )


def blocks_of(statement: ast.stmt) -> list[list[ast.stmt]]:
    """Those that run as part of it."""
    if isinstance(statement, Function | ast.ClassDef):
        return []
    holders = [statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    names = ("body", "orelse", "finalbody")
    return [block for each in holders for name in names if (block := getattr(each, name, None))]
