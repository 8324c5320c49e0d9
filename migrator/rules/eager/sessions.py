"""Takes out session blocks, and turns runs into plain evaluation."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.references import makers_of
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.replays import Replay, Way, returns_name
from migrator.planning.eager.steps import Origin, Program
from migrator.rules.base import File, Rewrite
from migrator.rules.eager.functions import call_of, function_names
from migrator.rules.eager.iterators import restart
from migrator.rules.eager.writing import EagerRule, example, tensorflow
from migrator.syntax.blocks import unwrap
from migrator.syntax.edits import Edit, Part, operand, replace
from migrator.syntax.reshapes import DropItems, EvaluateOn, reshape
from migrator.syntax.source import Source

_SEVERAL = ("unique", "split", "unstack", "top_k", "moments", "meshgrid", "svd", "qr", "partition")


class EagerSessions(EagerRule):
    name = "eager-sessions"
    summary = "Session blocks go, and runs become `self.evaluate(x)`, or `x.numpy()`."
    why_safe = (
        "Every op of the test gives the same value eagerly, or is executed exactly where its run "
        "was. A test for which that cannot be shown is pinned instead."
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
        names = function_names(conversion)
        for replay in conversion.replays:
            run = replay.run
            fetch: list[Part] = [source.span(run.fetch)]
            is_call = replay.way is Way.CALL and not returns_name(conversion.program, replay)
            if is_call:
                fetch = call_of(conversion.program, replay, names[replay])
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
                return reshape(source, run.call, EvaluateOn(this))
            return replace(source, run.call.func, f"{this}.evaluate")
        return replace(source, run.call, f"{this}.evaluate(", *fetch, ")")
    if run.kind == "eval" or _is_one_tensor(program, run.fetch):
        receiver = fetch if is_call else operand(source, run.fetch)
        return replace(source, run.call, *receiver, ".numpy()")
    mapper = tensorflow("nest.map_structure", run.call)
    return replace(source, run.call, mapper, "(lambda t: t.numpy(), ", *fetch, ")")


def _is_one_tensor(program: Program, fetch: ast.expr) -> bool:
    value = program.module.value_of(fetch)
    if isinstance(value, ast.BinOp | ast.UnaryOp) and not isinstance(value.op, ast.Add):
        return True
    return all(
        maker.startswith("tensorflow.")
        and not any(word in maker for word in (*_SEVERAL, "cond", "loop", "nest", "_fn", "scan"))
        for maker in makers_of(program.module, fetch)
    )
