"""Pins the tests that need a graph."""

import ast
from collections.abc import Iterator

from migrator.analysis.effects.import_time import is_pin
from migrator.analysis.effects.summaries import summarize
from migrator.analysis.names.scopes import Function
from migrator.analysis.suite.discovery import Case, is_generator
from migrator.analysis.versions import process
from migrator.model import Finding
from migrator.planning.modes.fixtures import wraps_plainly
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.sessions.graph_helpers import graph_mode, graph_mode_for
from migrator.syntax.edits import Edit, Helper, Template, insert
from migrator.syntax.statements import (
    insert_after,
    insert_before,
    is_docstring,
    remove_statement,
    starts_line,
    wrap_statements,
)
from migrator.tables.effects import Effect


class GraphMode(Rule):
    name = "graph-mode"
    summary = "Pins a test that needs a graph to graph mode, for that test alone."
    why_safe = (
        "The test gets the default graph, seed, reference variables, control flow, shapes, "
        "tensor equality, Keras defaults and data order of TensorFlow 1, and all of it is undone "
        "when the test ends."
    )
    order = 20
    before = """\
import tensorflow as tf


class DoubleTest(tf.test.TestCase):
    def test_fed(self):
        x = tf.compat.v1.placeholder(tf.int32)
        with self.cached_session() as sess:
            self.assertEqual(6, sess.run(x * 2, {x: 3}))
"""
    after = '''\
import contextlib
import tensorflow as tf
from tensorflow.python import tf2


@contextlib.contextmanager
def _tf1_graph_mode():
    """Runs a test as TensorFlow 1 did, and restores TensorFlow 2 after it."""
    v1 = tf.compat.v1
    with contextlib.ExitStack() as stack:
        if not v1.control_flow_v2_enabled():  # Already switched.
            yield
            return
        graph = v1.get_default_graph()
        if graph.seed is None:
            graph.seed = v1.get_seed(None)[0]  # The seed that setUp gave.
        stack.enter_context(graph.as_default())
        tf2.disable()  # Keras and tf.data choose by this.
        stack.callback(tf2.enable)
        v1.disable_control_flow_v2()
        stack.callback(v1.enable_control_flow_v2)
        v1.disable_resource_variables()
        stack.callback(v1.enable_resource_variables)
        v1.disable_tensor_equality()
        stack.callback(v1.enable_tensor_equality)
        v1.disable_v2_tensorshape()
        stack.callback(v1.enable_v2_tensorshape)
        yield


class DoubleTest(tf.test.TestCase):
    @_tf1_graph_mode()
    def test_fed(self):
        x = tf.compat.v1.placeholder(tf.int32)
        with self.cached_session() as sess:
            self.assertEqual(6, sess.run(x * 2, {x: 3}))
'''

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        modes = file.modes
        if modes.is_eager_throughout or file.notebook:
            return
        decorated = [test.node for test, choice in modes.choices.items() if choice.decorate]
        decorated += modes.graph_hooks
        cases = [case for case in modes.set_up_pins if not _is_pinned_by_base(file, case)]
        if decorated or cases:
            early = any(_builds_before_base(file, case) for case in cases)
            helper = graph_mode(file, before_base_set_up=early)
            for function in decorated:
                yield self._pin_function(file, function, helper)
            for case in cases:
                yield self._pin_set_up(file, case, graph_mode_for(helper))
        if modes.suite.tests:
            yield from self._remove_switches(file)

    def _pin_function(self, file: File, function: Function, helper: Helper) -> Rewrite | Finding:
        module, source = file.module, file.source
        first = function.body[is_docstring(function.body[0]) and len(function.body) > 1]
        wrapped = isinstance(first, ast.With) and is_pin(first.items[0].context_expr)
        if wrapped or any(map(is_pin, function.decorator_list)):
            return Rewrite.of()
        if is_generator(module, function) or isinstance(function, ast.AsyncFunctionDef):
            if not starts_line(source, first):
                return self._one_line(function)
            header: Template = ["with ", helper, "():"]
            return Rewrite.of(wrap_statements(source, first, function.body[-1], header))
        # A decorator that switches modes must do so inside ours, as it did inside TensorFlow 1.
        inner = next((d for d in function.decorator_list if wraps_plainly(module, d)), function)
        start = source.line_start(source.span(inner).start)
        return Rewrite.of(insert(start, source.indent_of(function), "@", helper, "()\n"))

    def _pin_set_up(self, file: File, case: Case, helper: Helper) -> Rewrite | Finding:
        source, set_up = file.source, case.methods.get("setUp")
        if set_up is None:
            first = case.node.body[0]
            if not starts_line(source, first):
                return self._one_line(case.node)
            return Rewrite.of(_add_set_up(file, case, helper))
        if any(map(is_pin, file.module.walk(set_up))):
            return Rewrite.of()
        this = file.modes.suite.self_of(set_up)
        line: Template = [helper, f"({this.arg if this else 'self'})"]
        anchor = None if _builds_before_base(file, case) else _base_call(file, set_up)
        if anchor is None and is_docstring(set_up.body[0]):
            anchor = set_up.body[0]
        if anchor:
            return Rewrite.of(insert_after(source, anchor, line))
        return Rewrite.of(insert_before(source, set_up.body[0], line))

    def _one_line(self, node: ast.stmt) -> Finding:
        message = "needs graph mode, but its body is on the line of its header"
        return self.finding(
            node, f"this definition {message}; move the body down and migrate again"
        )

    def _remove_switches(self, file: File) -> Iterator[Rewrite | Finding]:
        module = file.module
        guard = process.main_guard(module)
        for name, call in process.switches(module):
            statement = module.parent(call)
            if not name.startswith("disable_") or (guard and guard in module.ancestors(call)):
                continue
            function = module.function_of(call)
            if function and not getattr(function, "name", "").lower().startswith("setup"):
                continue
            if isinstance(statement, ast.Expr):
                alone = len(module.flow.block_of(statement)) == 1
                yield Rewrite.of(remove_statement(file.source, statement, leave_pass=alone))


def _base_call(file: File, set_up: Function) -> ast.stmt | None:
    """The last statement of `setUp` that calls a base's."""
    for statement in reversed(set_up.body):
        if any(getattr(node, "attr", "") == "setUp" for node in file.module.walk(statement)):
            return statement
    return None


def _builds_before_base(file: File, case: Case) -> bool:
    set_up = case.methods.get("setUp")
    base_call = _base_call(file, set_up) if set_up else None
    if set_up is None or base_call is None:
        return False
    earlier = set_up.body[: set_up.body.index(base_call)]
    nodes = [node for statement in earlier for node in file.module.walk(statement)]
    return file.modes.reach.builds_when_run(file.module.path, summarize(file.module, nodes, set_up))


def _is_pinned_by_base(file: File, case: Case) -> bool:
    """Whether the `setUp` of a base class enters graph mode, and this class calls it."""
    set_up = case.methods.get("setUp")
    if set_up and (_base_call(file, set_up) is None or _builds_before_base(file, case)):
        return False
    modes = file.modes
    ancestors = case.lineage.classes[1:]
    in_this_file = {id(other.lineage.own) for other in modes.set_up_pins}
    for path, ancestor in ancestors:
        if id(ancestor) in in_this_file:
            return True
        if member := ancestor.members.get("setUp"):
            if modes.fixtures.cause([(path, member)], None, Effect.SEED):
                return True
            if "setUp" not in member.attributes:
                return False
    return False


def _add_set_up(file: File, case: Case, helper: Helper) -> Edit:
    source, body = file.source, case.node.body
    indent = source.indent_of(body[0])
    inner = indent + source.indent_unit
    code = [f"{indent}def setUp(self):\n{inner}super().setUp()\n{inner}", helper, "(self)\n"]
    first = next((statement for statement in body if isinstance(statement, Function)), None)
    if first is None:
        end = source.line_end(source.span(body[-1]).end)
        return insert(end, "\n\n", *code[:-1], "(self)")  # type: ignore[arg-type]
    start = source.line_start(source.statement_span(first).start)
    while source.text[source.line_start(start - 1) : start].lstrip().startswith("#"):
        start = source.line_start(start - 1)
    return insert(start, *code, "\n")  # type: ignore[arg-type]
