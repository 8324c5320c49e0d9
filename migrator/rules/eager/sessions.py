"""Takes out session blocks, and turns runs into plain evaluation."""

import ast
from collections.abc import Iterator

from migrator.analysis.graph.fetch_forms import Form, form_of, parts_of
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.replays import Replay, Way, returns_name
from migrator.planning.eager.steps import Origin, Program
from migrator.rules.base import File, Rewrite
from migrator.rules.eager.functions import call_of, function_names
from migrator.rules.eager.iterators import restart
from migrator.rules.eager.traced_names import TracedNames
from migrator.rules.eager.traces import Writer
from migrator.rules.eager.writing import EagerRule, example, tensorflow
from migrator.source.blocks import Arm, replace_statements, unwrap
from migrator.source.calls import call_on
from migrator.source.edits import Edit, Part, operand, replace
from migrator.source.reshapes import DropItems, reshape
from migrator.source.source import Source, Span


class EagerSessions(EagerRule):
    name = "eager-sessions"
    summary = "Session blocks go, and runs become `self.evaluate(x)`, or `x.numpy()`."
    why_safe = (
        "Every op of the test gives the same value eagerly, or is executed exactly where its run "
        "was. A test for which that cannot be shown stays in graph mode."
    )
    before = example("""\
total = tf.add(1, 2)
with self.test_session() as sess:
    self.assertEqual(3, total.eval())
    self.assertEqual(6, sess.run(total * 2))
""")
    after = example("""\
total = tf.add(1, 2)
self.assertEqual(3, self.evaluate(total))
self.assertEqual(6, self.evaluate(total * 2))
""")

    def apply(self, file: File) -> Iterator[Rewrite]:
        yield from super().apply(file)
        # A helper keeps its session block, since pinned tests may call it too.
        for call in (call for evals in file.modes.helpers.values() for call in evals):
            assert isinstance(call.func, ast.Attribute)
            callee = f"{file.modes.sessions.evaluator(call)}.evaluate("
            yield Rewrite.of(
                replace(file.source, call, callee, file.source.span(call.func.value), ")")
            )

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        for statement, items in conversion.scaffolding.items.items():
            if statement in conversion.program.unwrapped:
                yield unwrap(source, statement)
            else:
                positions = frozenset(map(statement.items.index, items))
                yield reshape(source, statement, DropItems(positions))
        for block in conversion.scaffolding.tries:
            yield replace_statements(source, [block], [Arm(block.body)])
        for op in conversion.run_ops:
            yield Edit(Span(source.span(op.value).end, source.span(op).end), [])
        names = function_names(conversion)
        traced = {u.run: (f, u) for f in conversion.traces.functions for u in f.uses if u.run}
        for replay in conversion.replays:
            run = replay.run
            fetch: list[Part] = [source.span(run.fetch)]
            is_call = replay.way is Way.CALL and not returns_name(conversion.program, replay)
            if is_call:
                fetch = call_of(conversion.program, replay, names[replay])
            if run in traced:
                function, use = traced[run]
                if function.gives_op:
                    continue
                # The call stands in the place of the whole fetch.
                has_case = conversion.program.values.evaluator(run.call) or run.kind == "assertion"
                is_call = not (function.is_called_once or has_case)
                if run in conversion.restarted:
                    fetch = Writer(conversion, function, TracedNames(conversion)).call(use)
            if run in conversion.restarted:
                yield replace(source, run.call, *restart(conversion, run, fetch))
            elif run.kind in ("evaluate", "assertion"):
                if is_call:
                    yield replace(source, run.fetch, *fetch)
            else:
                yield _evaluate(conversion.program, replay, fetch, is_call)


def _evaluate(program: Program, replay: Replay, fetch: list[Part], is_call: bool) -> Edit:
    source, run = program.module.source, replay.run
    is_built_here = replay.way in (Way.INLINE, Way.CALL) or isinstance(run.fetch, ast.Call)
    if run.kind == "op" and replay.trace.of_kind(Origin.ASSIGN) and is_built_here:
        return replace(source, run.call, *fetch)
    if this := program.values.evaluator(run.call):
        if run.call.args == [run.fetch] and not run.call.keywords and not is_call:
            if getattr(run.call.func, "attr", "") == "run":
                return call_on(source, run.call, this, "evaluate")
            return replace(source, run.call.func, f"{this}.evaluate")
        return replace(source, run.call, f"{this}.evaluate(", *fetch, ")")
    return replace(source, run.call, *_without_a_case(program, replay, fetch, is_call))


def _without_a_case(
    program: Program, replay: Replay, fetch: list[Part], is_call: bool
) -> list[Part]:
    source, run = program.module.source, replay.run
    forms = {each: form_of(program.values, run, each) for each in parts_of(run.fetch)}

    def read(form: Form, code: list[Part], receiver: list[Part]) -> list[Part]:
        if form is Form.NEST:
            return [
                tensorflow("nest.map_structure", run.call),
                "(lambda t: t.numpy(), ",
                *code,
                ")",
            ]
        return code if form is Form.NO_VALUE else [*receiver, ".numpy()"]

    holder = program.module.parent(run.call)
    is_built_here = replay.way in (Way.INLINE, Way.CALL) or isinstance(run.fetch, ast.Call)
    if isinstance(holder, ast.Expr) and replay.trace.of_kind(Origin.ASSIGN) and is_built_here:
        return fetch
    if is_call:
        return read(forms.get(run.fetch, Form.NEST), fetch, fetch)
    parts: list[Part] = []
    start, end = source.span(run.fetch)
    is_unpacked = isinstance(holder, ast.Assign) and isinstance(holder.targets[0], ast.Tuple)
    is_one_line = run.call.lineno == run.call.end_lineno
    if is_unpacked and is_one_line and len(getattr(run.fetch, "elts", ())) > 1:
        start, end = start + 1, end - 1  # It needs no brackets.
    for each, form in forms.items():
        span = source.span(each)
        parts += [Span(start, span.start), *read(form, [span], operand(source, each))]
        start = span.end
    return [
        part
        for part in [*parts, Span(start, end)]
        if not isinstance(part, Span) or part.start < part.end
    ]
