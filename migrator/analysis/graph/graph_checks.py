"""What a test checks only by building a graph. Eager execution would let these faults pass."""

import ast
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property

from migrator.analysis.calls.call_graph import combined
from migrator.analysis.calls.kinds import BUILDS
from migrator.analysis.flow.project_code import MAY_BUILD
from migrator.analysis.flow.tensors import Tensors
from migrator.analysis.flow.values import Values
from migrator.analysis.graph.draws import seed_of
from migrator.analysis.graph.expectations import expected_error, is_op_error
from migrator.analysis.graph.handed_functions import handed_functions
from migrator.analysis.names.bindings import LOOPS
from migrator.analysis.names.references import operands_of, source_of
from migrator.analysis.names.scopes import COMPREHENSIONS, Function, children
from migrator.analysis.tests.discovery import Test
from migrator.knowledge.effects import Effect

_STATIC = ("shape", "get_shape", "_shape_as_list", "_shape_tuple")
_STATIC_READERS = ("assertShapeEqual", "get_static_value", "constant_value_as_shape")
# The shape of these is that of their data, in any mode.
_FROM_DATA = ("constant", "convert_to_tensor", "Variable", "get_variable")
_WRAPPERS = ("SparseTensor", "SparseTensor.from_value", "cast", "identity", "constant")
_GRADIENTS = ("minimize", "compute_gradients")
_DEPTH = 6  # Of helpers and names to follow. What lies deeper counts as a check.


class GraphCheck(Enum):
    PROJECT_CODE = auto()  # It can be built: it branches on no tensor, and reads no value.
    STATIC_SHAPE = auto()
    STRUCTURE = auto()  # The name, type or inputs of an op.
    BUILD_ERROR = auto()
    GRADIENT = auto()  # A tape is another function than `tf.gradients`.
    SEED = auto()  # Eager ops with equal seeds share a stream, so they draw different numbers.


def is_static_reader(values: Values, node: ast.AST) -> bool:
    """Whether it is a call that takes from its arguments only what a graph knows of them."""
    if not isinstance(node, ast.Call):
        return False
    return (values.own_method(node) or values.tensorflow_name(node)).endswith(_STATIC_READERS)


class GraphChecks:
    def __init__(self, values: Values, others: "dict[Values, GraphChecks] | None" = None) -> None:
        self.tensors = Tensors(values)
        self._values = values
        self._module = values.module
        self._code = values.project_code
        self._others = {} if others is None else others
        self._others[values] = self
        self._found: dict[ast.AST, GraphCheck] | None = None

    @property
    def found(self) -> dict[ast.AST, GraphCheck]:
        """By the expression that has to be built in a graph."""
        if self._found is None:
            self._found = {}  # For a helper that calls itself.
            found: dict[ast.AST, GraphCheck] = dict.fromkeys(
                self._guarded(), GraphCheck.BUILD_ERROR
            )
            found |= dict.fromkeys(self._static_reads(), GraphCheck.STATIC_SHAPE)
            found |= dict.fromkeys(self._ops_read(), GraphCheck.STRUCTURE)
            found |= dict.fromkeys(self._seeded(), GraphCheck.SEED)
            found |= {call: check for call in self._values.calls if (check := self._of_call(call))}
            self._found = {node: c for node, c in found.items() if not self._is_deferred(node)}
        return self._found

    @cached_property
    def out_of_reach(self) -> dict[ast.AST, GraphCheck]:
        """The checks that no function inside this one could keep, since they span a call."""
        read = self._shapes_read()
        fields = (e for e in read if not all(self.in_field(e)) or self.tensors.is_given(e))
        found: dict[ast.AST, GraphCheck] = dict.fromkeys(fields, GraphCheck.STATIC_SHAPE)
        for call in filter(self.is_whole_test, self._values.calls):
            if call in self.handed:
                continue
            helpers = self._helpers(call)
            given = list(filter(self.tensors.are_in, operands_of(call)))
            builds = combined(self._values.callee_effects(call.func)) & MAY_BUILD
            is_unseen = not helpers and (builds or any(map(self._code.is_in, operands_of(call))))
            if not all(map(self._is_input, given)) and self._reads_shapes_given(call):
                found[call] = GraphCheck.STATIC_SHAPE
            elif is_unseen or (given and self._gives_to_project(call)):
                found[call] = GraphCheck.PROJECT_CODE
        return found

    @cached_property
    def handed(self) -> dict[ast.Call, list[ast.expr]]:
        """The functions that are to be traced for a helper of another file, by its call."""
        calls = filter(self.is_whole_test, self._values.calls)
        found = {call: handed_functions(self._values, self.tensors, call) for call in calls}
        return {call: functions for call, functions in found.items() if functions}

    @property
    def stands_alone(self) -> bool:
        """Whether, as a helper, it makes these checks itself and gives its caller nothing."""
        values = self._values
        asserts = any(values.own_method(call).startswith("assert") for call in values.calls)
        return asserts and not values.results and bool(self.found)

    def is_whole_test(self, call: ast.Call) -> bool:
        """Whether it calls a helper that runs or checks a graph of its own."""
        return self._code.evaluates(call) or any(each.stands_alone for each in self._helpers(call))

    def in_field(self, node: ast.expr) -> list[bool]:
        """For each part of a graph that the file stores in `self.name`: is it a constant?"""
        values, module, found = self._values, self._module, []
        is_field = isinstance(node, ast.Attribute) and values.own_method(node)
        for store in module.attributes(values.own_method(node)) if is_field else []:
            case, value = values.suite.case_of_self(store.value), source_of(module, store)
            function = module.function_of(store)
            if type(store.ctx) is ast.Store and case and value and isinstance(function, Function):
                there = self.of(values.of(Test(function, case))).tensors
                if there.are_in(value):
                    found.append(module.assigned_value(store) is value and there.is_constant(value))
        return found

    def of(self, values: Values) -> "GraphChecks":
        return self._others.get(values) or GraphChecks(values, self._others)

    def _helpers(self, call: ast.Call) -> "list[GraphChecks]":
        return [self.of(each) for each in self._values.helpers_of(call.func)]

    def _of_call(self, call: ast.Call) -> GraphCheck | None:
        if self.is_whole_test(call):
            return None
        if self.tensors.builds_in_project(call):
            return GraphCheck.PROJECT_CODE
        method = "" if self._module.resolve(call.func) else getattr(call.func, "attr", "")
        if self._values.effect(call.func) & Effect.GRADIENT or method in _GRADIENTS:
            return GraphCheck.GRADIENT
        helpers = self._helpers(call)
        has_tensors = helpers and any(map(self.tensors.are_in, operands_of(call)))
        if has_tensors and self._reads_shapes_given(call):
            return GraphCheck.STATIC_SHAPE
        return next((check for each in helpers for check in each.found.values()), None)

    def _is_input(self, node: ast.AST, depth: int = _DEPTH) -> bool:
        """Whether the file makes this tensor of plain data, so that a graph knew all its shape."""
        module = self._module
        if not self.tensors.are_in(node):
            return True
        if isinstance(node, ast.Name):
            sources = [source_of(module, each) for each in module.flow.reaching(node)]
            return bool(depth) and all(s and self._is_input(s, depth - 1) for s in sources)
        if isinstance(node, ast.Call) and not self._values.tensorflow_name(node).endswith(
            _WRAPPERS
        ):
            helpers = self._helpers(node)
            results = ((each, result) for each in helpers for result in each._values.results)
            if not (depth and helpers and all(h._is_input(r, depth - 1) for h, r in results)):
                return False
        return all(self._is_input(child, depth) for child in children(node))

    def _gives_to_project(self, call: ast.Call, depth: int = _DEPTH) -> bool:
        return not depth or any(
            GraphCheck.PROJECT_CODE in helper.found.values()
            or any(helper._is_to_project(each, depth) for each in helper._passing_on())
            for helper in self._helpers(call)
        )

    def _is_to_project(self, call: ast.Call, depth: int) -> bool:
        if self.is_whole_test(call):
            return self._gives_to_project(call, depth - 1)
        return self._code.is_named_by(call.func)

    def _reads_shapes_given(self, call: ast.Call, depth: int = _DEPTH) -> bool:
        """Whether a helper may check a static shape that depends on what it is given."""
        helpers = self._helpers(call)
        if not helpers or not depth:
            attributes = self._values.callee(call.func).attributes
            return not attributes.isdisjoint(_STATIC + _STATIC_READERS)
        return any(
            any(map(helper.tensors.depends_on_parameter, helper._shapes_read()))
            or any(helper._reads_shapes_given(each, depth - 1) for each in helper._passing_on())
            for helper in helpers
        )

    def _passing_on(self) -> Iterator[ast.Call]:
        """The calls that give other code of the project something from a parameter."""
        for call in self._values.calls:
            is_of_project = self._values.callee(call.func).reached
            if is_of_project and any(map(self.tensors.depends_on_parameter, operands_of(call))):
                yield call

    def _static_reads(self) -> Iterator[ast.expr]:
        for subject in filter(self.tensors.are_in, self._shapes_read()):
            made_by = self._module.value_of(subject)
            is_computed = any(map(self.tensors.are_in, getattr(made_by, "args", ())))
            if is_computed or self._values.tensorflow_name(made_by) not in _FROM_DATA:
                yield subject
        yield from filter(self._is_given_locally, self._shapes_read())

    def _is_given_locally(self, subject: ast.expr) -> bool:
        """Whether it comes from the parameter of a local function that is given tensors."""
        module = self._module
        function = module.function_of(subject)
        if function is self._values.test.node or not self.tensors.depends_on_parameter(subject):
            return False
        calls = module.calls_by_name.get(self._name_of(function), [])
        own = (call for call in calls if call in self._values.calls)
        return any(self.tensors.are_in(each) for call in own for each in operands_of(call))

    def _name_of(self, function: ast.AST | None) -> str:
        targets = getattr(function and self._module.parent(function), "targets", [None])
        return getattr(function, "name", "") or getattr(targets[0], "id", "")

    def _ops_read(self) -> Iterator[ast.expr]:
        for node in self._values.nodes:
            match node:
                case ast.Attribute(ast.Attribute(tensor, "op"), member) if member != "run":
                    yield from filter(self.tensors.are_in, [tensor])
                case ast.Attribute(tensor, "name") if self._is_result_of_op(tensor):
                    yield tensor

    def _is_result_of_op(self, node: ast.expr) -> bool:
        """Unlike a variable, that has no name outside a graph."""
        made_by = self._module.value_of(node)
        if not isinstance(made_by, ast.Call) or not self._values.tensorflow_name(made_by):
            return False
        has_state = self._values.effect(made_by.func) & (Effect.VARIABLE | Effect.TABLE)
        return self.tensors.are_in(made_by) and not has_state

    def _shapes_read(self) -> Iterator[ast.expr]:
        for node in self._values.nodes:
            if isinstance(node, ast.Attribute) and node.attr in _STATIC:
                yield from [] if self._module.resolve(node) else [node.value]
            elif isinstance(node, ast.Call) and is_static_reader(self._values, node):
                yield from node.args

    def _guarded(self) -> Iterator[ast.AST]:
        """What is built where an error is expected that need not come from a run."""
        values, runs = self._values, {run.call for run in self._values.runs}
        for node in values.nodes:
            if isinstance(node, ast.Try):
                body, errors = node.body, [handler.type for handler in node.handlers]
            elif isinstance(node, ast.With):
                expected = (expected_error(values, item.context_expr) for item in node.items)
                body, errors = node.body, [each for each in expected if each]
            elif isinstance(node, ast.Expr) and (error := expected_error(values, node.value)):
                body, errors = [node], [error]
            else:
                continue
            inside = [part for each in body for part in self._module.walk(each)] if errors else []
            calls = [part for part in inside if isinstance(part, ast.Call)]
            has_runs = any(call in runs or self._code.evaluates(call) for call in calls)
            if not (has_runs and all(is_op_error(values, each) for each in errors)):
                yield from filter(self._is_built, inside)

    def _is_built(self, node: ast.AST) -> bool:
        values = self._values
        if isinstance(node, ast.Call) and expected_error(values, node):
            return any(values.is_graph(each) or values.effect(each) & BUILDS for each in node.args)
        if isinstance(node, ast.Call):
            return not self.is_whole_test(node) and self.tensors.are_in(node)
        return isinstance(node, ast.BinOp | ast.Subscript) and self.tensors.are_in(node)

    def _seeded(self) -> list[ast.Call]:
        """The random ops with a seed, unless there is but one seed and one op."""
        values, module = self._values, self._module
        seeds = {
            call: seed
            for call in values.calls
            if (seed := seed_of(values, call)) and values.is_graph(call)
            if not self.is_whole_test(call)
        }
        may_be_several = len(seeds) > 1 or any(
            module.function_of(call) is not values.test.node
            or any(isinstance(each, (*LOOPS, *COMPREHENSIONS)) for each in module.ancestors(call))
            or self.tensors.depends_on_parameter(seed)
            for call, seed in seeds.items()
        )
        return list(seeds) if may_be_several else []

    def _is_deferred(self, node: ast.AST) -> bool:
        """Whether it is in a function that a dataset traces, or that a helper is given to build."""
        module, test = self._module, self._values.test.node
        function = module.function_of(node)
        while function and module.function_of(function) not in (test, None):
            function = module.function_of(function)
        if function is None or function is test:
            return False
        name = self._name_of(function)
        reads = (n for n in module.names(name) if type(n.ctx) is ast.Load)
        own = [read for read in reads if test in module.ancestors(read)]
        return all(map(self._is_handed_over, own if name else [function]))

    def _is_handed_over(self, function: ast.AST) -> bool:
        call = self._module.parent(function)
        call = self._module.parent(call) if isinstance(call, ast.keyword) else call
        if not isinstance(call, ast.Call) or call.func is function:
            return False
        is_traced_there = self._code.is_in(function) and self.is_whole_test(call)
        return is_traced_there or self._code.is_mapping(call)
