"""Keeps a session's choice between the CPU and the GPU."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.placement import expects_index_error
from migrator.analysis.tests.sessions import SESSION_METHODS, SESSION_PARAMETERS
from migrator.planning.dialect import Dialect
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.scaffolding import DeviceChoice
from migrator.rules.base import File, Rewrite
from migrator.rules.eager.writing import EagerRule, example, tensorflow
from migrator.source.blocks import Line, put_before
from migrator.source.calls import bind
from migrator.source.edits import Edit, Part, operand
from migrator.source.source import Source, Span
from migrator.source.statements import insert_before, is_docstring


class EagerPlacement(EagerRule):
    name = "eager-placement"
    summary = "A session that chooses between the CPU and the GPU becomes a device scope."
    why_safe = (
        "`use_gpu=False` put ops on the CPU, `True` left their place open, and `force_gpu` allowed "
        "no other place. A session that names no device keeps the CPU where it is in the "
        "function's name, where a twin takes the GPU, and where a test expects an index error, "
        "which a GPU does not raise."
    )
    before = example("""\
for use_gpu in (False, True):
    with self.test_session(use_gpu=use_gpu):
        self.assertEqual(3, tf.add(1, 2).eval())
""")
    after = example("""\
for use_gpu in (False, True):
    with tf.device(None if use_gpu else "/cpu:0"):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))
""")

    def apply(self, file: File) -> Iterator[Rewrite]:
        yield from super().apply(file)
        if file.modes.conversions:
            yield from _keep_errors_of_the_cpu(file)

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        for item, placement in conversion.scaffolding.placements.items():
            start = source.span(item.context_expr).start
            span = Span(start, source.span(item.optional_vars or item.context_expr).end)
            device = tensorflow("device", item.context_expr)
            yield Edit(span, [device, "(", *_device(source, placement), ")"])
            if placement.force_gpu:
                statement = conversion.program.statement_of(item)
                yield put_before(source, statement, _insist(source, item, placement.force_gpu))


def _device(source: Source, placement: DeviceChoice) -> list[Part]:
    use_gpu, force_gpu = placement.use_gpu, placement.force_gpu
    if isinstance(force_gpu, ast.Constant):
        return ['"/gpu:0"']
    forced: list[Part] = ['"/gpu:0" if ', *_test(source, force_gpu), " else "] if force_gpu else []
    if use_gpu is None or isinstance(use_gpu, ast.Constant):
        return [*forced, "None" if use_gpu and use_gpu.value else '"/cpu:0"']
    return [*forced, "None if ", *_test(source, use_gpu), ' else "/cpu:0"']


def _test(source: Source, node: ast.expr) -> list[Part]:
    return operand(source, node) if isinstance(node, ast.IfExp) else [source.span(node)]


def _insist(source: Source, session: ast.withitem, force_gpu: ast.expr) -> list[Line]:
    """A device scope alone lets an op without a kernel for it go to the CPU."""
    call = session.context_expr
    this = source.code(call.func).rpartition(".")[0]  # type: ignore[attr-defined]
    change = tensorflow("config.set_soft_device_placement", call)
    present = tensorflow("config.get_soft_device_placement", call)
    is_soft = (
        ["False"] if isinstance(force_gpu, ast.Constant) else ["not ", *operand(source, force_gpu)]
    )
    return [
        Line([this, ".addCleanup(", change, ", ", present, "())"]),
        Line([change, "(", *is_soft, ")"]),
    ]


def _keep_errors_of_the_cpu(file: File) -> Iterator[Rewrite]:
    """A converted test has no session left to place its ops."""
    module, modes = file.module, file.modes
    scoped = {item.context_expr for c in modes.conversions for item in c.scaffolding.placements}
    on_cpu = {
        module.function_of(call): call
        for call, _ in module.method_calls(*SESSION_METHODS)
        if modes.sessions.method_of(call) and modes.is_converted(call)
        if call not in scoped and _took_the_cpu(file, call)
    }
    for test, call in on_cpu.items():
        if isinstance(test, Function) and expects_index_error(module, test):
            this = file.source.code(call.func).rpartition(".")[0]
            line: list[Part] = [this, ".enter_context(", tensorflow("device", call), '("CPU"))']
            first = test.body[is_docstring(test.body[0])]
            yield Rewrite.of(insert_before(file.source, first, line))


def _took_the_cpu(file: File, session: ast.Call) -> bool:
    bound = bind(session, SESSION_PARAMETERS)
    if bound is None or "force_gpu" in bound:
        return False
    match bound.get("use_gpu"):
        case None:
            return file.read_as is not Dialect.TF2  # There the default is True.
        case ast.Constant(use_gpu):
            return not use_gpu
    return False
