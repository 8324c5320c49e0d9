"""Pins the tests that need a graph."""

import ast
from collections.abc import Iterator

from migrator.analysis.calls.import_time import is_pin
from migrator.analysis.calls.summaries import summarize
from migrator.analysis.calls.switches import When
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case
from migrator.knowledge.effects import Effect
from migrator.model.results import Finding
from migrator.planning.modes.features import plan_features
from migrator.planning.modes.made_tests import made_tests
from migrator.planning.modes.pins import place_pins
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of
from migrator.rules.sessions.graph_helpers import Pin, pin_of
from migrator.source.edits import Edit, Part, insert
from migrator.source.statements import (
    insert_after,
    insert_before,
    is_docstring,
    remove_statement,
    starts_line,
)


class GraphMode(Rule):
    name = "graph-mode"
    summary = "Puts a test that needs a graph in graph mode, for that test alone."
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
    after = f"""\
import contextlib

import tensorflow as tf


{example_of("graph_mode")}

class DoubleTest(tf.test.TestCase):
    @_tf1_graph_mode()
    def test_fed(self):
        x = tf.compat.v1.placeholder(tf.int32)
        with self.cached_session() as sess:
            self.assertEqual(6, sess.run(x * 2, {{x: 3}}))
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        modes = file.modes
        if modes.is_eager_throughout or file.notebook:
            return
        pins = place_pins(file.module, modes)
        functions = pins.functions + modes.graph_hooks
        cases = [case for case in pins.set_ups if not _is_pinned_by_base(file, case)]
        made = list(made_tests(modes))
        if functions or cases or made or pins.classes or pins.heirs:
            pin = pin_of(file)
            for node in pins.heirs:
                yield Rewrite.of(_pin_class(file, node, pin.of_heir()))
            for node, exceptions in pins.classes.items():
                yield Rewrite.of(_pin_class(file, node, pin.of_class(exceptions)))
            yield from (Rewrite.of(pin.around(file, test)) for test in made)
            yield from (self._pin_function(file, function, pin) for function in functions)
            yield from (self._pin_set_up(file, case, pin) for case in cases)
            yield from self._uncertain_mode(file)
        for statement in plan_features(modes).removed:
            alone = len(file.module.flow.block_of(statement)) == 1
            yield Rewrite.of(remove_statement(file.source, statement, leave_pass=alone))

    def _pin_function(self, file: File, function: Function, pin: Pin) -> Rewrite:
        first = function.body[is_docstring(function.body[0]) and len(function.body) > 1]
        wrapped = isinstance(first, ast.With) and is_pin(first.items[0].context_expr)
        if wrapped or any(map(is_pin, function.decorator_list)):
            return Rewrite.of()
        again = file.modes.plan.sets_up_again(function)
        return Rewrite.of(pin.around(file, function, from_set_up=again))

    def _pin_set_up(self, file: File, case: Case, pin: Pin) -> Rewrite | Finding:
        source, set_up = file.source, case.methods.get("setUp")
        if set_up is None:
            first = case.node.body[0]
            if not starts_line(source, first):
                return self._one_line(case.node)
            return Rewrite.of(_add_set_up(file, case, pin))
        if any(map(is_pin, file.module.walk(set_up))):
            return Rewrite.of()
        this = file.modes.suite.self_of(set_up)
        line = pin.until_torn_down(this.arg if this else "self")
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

    def _uncertain_mode(self, file: File) -> Iterator[Finding]:
        modes = file.modes
        for switch in [*modes.switches.values(), *modes.loaded_switches]:
            if switch.sets_mode and switch.turns_on and switch.when >= When.IN_TESTS:
                is_here = switch.path == file.module.path
                place = "this" if is_here else f"{switch.path}:{switch.line}"
                message = (
                    f"{place} enables eager execution only under a condition, and the pins in this "
                    "file do not follow it; check that their code was meant for a graph"
                )
                yield Finding(switch.line if is_here else 1, self.name, message)


def _pin_class(file: File, node: ast.ClassDef, call: list[Part]) -> Edit:
    """Below any other decorator, which then finds the tests pinned, as if each had its own."""
    start = file.source.line_start(file.source.span(node).start)
    return insert(start, file.source.indent_of(node), "@", *call, "\n")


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


def _add_set_up(file: File, case: Case, pin: Pin) -> Edit:
    source, body = file.source, case.node.body
    indent = source.indent_of(body[0])
    inner = indent + source.indent_unit
    header = f"{indent}def setUp(self):\n{inner}super().setUp()\n{inner}"
    code: list[Part] = [header, *pin.until_torn_down("self")]
    first = next((statement for statement in body if isinstance(statement, Function)), None)
    if first is None:
        end = source.line_end(source.span(body[-1]).end)
        return insert(end, "\n\n", *code)
    start = source.line_start(source.statement_span(first).start)
    while source.text[source.line_start(start - 1) : start].lstrip().startswith("#"):
        start = source.line_start(start - 1)
    return insert(start, *code, "\n\n")
