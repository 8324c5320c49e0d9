"""Builds in a `tf.function` what a test checks only by building it."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.bindings import start_of
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.steps import Program
from migrator.planning.eager.traces.functions import Traced
from migrator.planning.eager.traces.uses import TensorUse
from migrator.rules.eager.traced_names import TracedNames
from migrator.rules.eager.writing import (
    EagerRule,
    fed_value,
    tensor_spec,
    tensorflow,
    tracing_decorator,
)
from migrator.source.blocks import (
    Comments,
    CommentsAbove,
    Compound,
    Copy,
    Line,
    Returned,
    Statement,
    put_before,
    replace_statements,
)
from migrator.source.edits import (
    Displaced,
    Displacement,
    Edit,
    Part,
    Reindented,
    in_brackets,
    replace,
)
from migrator.source.source import Source, Span


class EagerTraces(EagerRule):
    name = "eager-traces"
    summary = "What a test checks only by building a graph is built in a local `tf.function`."
    why_safe = (
        "Project code still gets symbolic tensors, so it fails if it branches on one or takes an "
        "unknown size for known. Static shapes are still inferred, errors are still raised while "
        "ops are built, and each seeded op has its own stream. AutoGraph, which would hide a "
        "branch, is off."
    )
    before = """\
import tensorflow as tf


def pair_up(x):
    return tf.reshape(x, [-1, 2])


class PairsTest(tf.test.TestCase):
    def test_pair_up(self):
        rows = pair_up(tf.constant([1, 2, 3, 4]))
        self.assertEqual([2, 2], rows.shape.as_list())
        with self.test_session():
            self.assertAllEqual([[1, 2], [3, 4]], rows.eval())
"""
    after = """\
import tensorflow as tf


def pair_up(x):
    return tf.reshape(x, [-1, 2])


class PairsTest(tf.test.TestCase):
    def test_pair_up(self):
        @tf.function(autograph=False)
        def compute_rows():
            rows = pair_up(tf.constant([1, 2, 3, 4]))
            self.assertEqual([2, 2], rows.shape.as_list())
            return rows

        self.assertAllEqual([[1, 2], [3, 4]], self.evaluate(compute_rows()))
"""

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        program, traces = conversion.program, conversion.traces
        names = TracedNames(conversion)
        defined: dict[ast.stmt, list[Statement]] = {}
        for traced in traces.functions:
            writer = Writer(conversion, traced, names)
            place, ahead = _place_of(conversion, traced), writer.calls_at_once()
            if place:
                defined.setdefault(place, []).append(writer.definition())
            else:
                ahead.insert(0, writer.definition())
            if place is traced.anchor:
                defined[place] += ahead
            elif ahead:
                yield put_before(source, traced.anchor, ahead)
            yield from writer.uses()
        yield from _trace_handed_functions(conversion, names)
        inside = {n for f in traces.functions for c in f.code for n in program.module.walk(c)}
        for binding, name in names.renamed.items():
            reads = inside.intersection(program.uses.get(binding, []))
            yield from (replace(source, node, name) for node in [binding, *reads])
        idle = {part for each in traces.functions for part in each.idle}
        yield from (replace(source, part, "None") for part in idle)
        read = inside - idle - {r for f in traces.functions if f.gives_op for r in f.results}
        for statement in filter(lambda node: _names_nothing(conversion, node, read), inside):
            target, value = statement.targets[0], statement.value  # type: ignore[attr-defined]
            yield Edit(Span(source.span(target).start, source.span(value).start), [])
        bare = {*map(program.statement_of, conversion.parameters)}
        for piece in sorted(traces.leaving, key=start_of):
            new = [*[Comments()] * (piece in bare), *defined.get(piece, [])]
            moves = piece not in bare and _has_own_comments(program, piece)
            yield replace_statements(source, [piece], new, moves_comments=moves)


def _trace_handed_functions(conversion: Conversion, names: TracedNames) -> Iterator[Edit]:
    """As arguments of the `tf.function`, arrays would reach the project as tensors."""
    program, source = conversion.program, conversion.program.module.source
    wrapped = sorted(conversion.traces.wrapped, key=start_of)
    definitions: dict[str, Statement] = {}
    for function in wrapped:
        name = names.wrappers[ast.dump(function)]
        call = f"(lambda: {ast.unparse(function)}(*args, **kwargs), autograph=False)()"
        body = Line(["return ", tensorflow("function", function), call])
        definitions[name] = Compound([f"def {name}(*args, **kwargs):"], [body])
        yield replace(source, function, name)
    if wrapped:
        around = program.module.ancestors(wrapped[0])
        first = next(each for each in around if each in program.function.body)
        yield put_before(source, program.statement_of(first), list(definitions.values()))


def _names_nothing(conversion: Conversion, node: ast.AST, read: set[ast.AST]) -> bool:
    """Whether it is `name = call(...)` in a function that never reads the name."""
    program, source = conversion.program, conversion.program.module.source
    match node:
        case ast.Assign([ast.Name(name) as target], ast.Call() | ast.Subscript() as value):
            is_own = program.target_of(value) is target and not name.startswith(("_", "unused"))
            is_plain = (
                source.code(node).endswith(source.code(value)) and node.lineno == value.lineno
            )
            is_moved = node in conversion.traces.leaving or not program.uses.get(target)
            is_unread = read.isdisjoint(program.uses.get(target, []))
            return (
                is_own
                and is_plain
                and is_moved
                and is_unread
                and value not in conversion.parameters
            )
    return False


def _place_of(conversion: Conversion, traced: Traced) -> ast.stmt | None:
    """The statement whose place the definition takes, so that the test keeps its order."""
    program = conversion.program
    earlier = [each for each in traced.pieces if start_of(each) <= start_of(traced.anchor)]
    if not earlier or earlier[-1] not in conversion.traces.leaving:
        return None
    is_level = program.context(earlier[-1]) == program.context(traced.anchor)
    has_specs_of_later = traced.placeholders and any(
        isinstance(each, ast.Name) and start_of(each) > start_of(earlier[-1])
        for each in traced.arguments
    )
    return earlier[-1] if is_level and not has_specs_of_later else None


class Writer:
    def __init__(self, conversion: Conversion, traced: Traced, names: TracedNames) -> None:
        self._conversion = conversion
        self._program = conversion.program
        self._source = conversion.program.module.source
        self._traced = traced
        self._names = names
        self._name = names.functions[traced]

    def calls_at_once(self) -> list[Statement]:
        traced = self._traced
        lines: list[Statement] = []
        tracing = [f"{self._name}.get_concrete_function", *in_brackets(self._tracing_arguments())]
        if not traced.uses:
            lines.append(Line(tracing))
        if traced.is_called_once and traced.value_uses:
            wanted = {key for use in traced.value_uses for key in self._keys(use)}
            results = (self._names.values[traced, ast.dump(each)] for each in traced.results)
            targets = self._targets(list(zip(traced.results, results, strict=True)), wanted)
            lines.append(Line([targets, " = ", *self.call(traced.value_uses[0])]))
        if static := [use for use in traced.uses if use.is_static]:
            wanted = {key for use in static for key in self._keys(use)}
            parts = traced.results
            if not traced.is_called_once and ast.dump(parts[0]) not in wanted:
                parts = parts[0].elts  # type: ignore[attr-defined]
            pairs = [(each, self._names.twins.get((traced, ast.dump(each)), "")) for each in parts]
            targets = self._targets(pairs, wanted)
            targets = f"[{targets}]" if parts is not traced.results and len(parts) == 1 else targets
            lines.append(Line([targets, " = ", *tracing, ".structured_outputs"]))
        return lines

    def uses(self) -> Iterator[Edit]:
        traced, source = self._traced, self._source
        for use in traced.uses:
            if use.is_static or traced.is_called_once:
                names = self._names.twins if use.is_static else self._names.values
                for part in self._parts(use):
                    name = names[traced, ast.dump(part)]
                    is_renamed = self._program.binding_of(part) in self._names.renamed
                    if name != getattr(part, "id", "") or is_renamed:
                        yield Displacement(source.span(part), [name])
            elif use.run and use.run.kind == "iterate":
                continue  # It is written where its iterator starts over.
            elif use.run and traced.gives_op and use.run.kind != "assertion":
                yield replace(source, use.run.call, *self.call(use))
            else:
                yield Displacement(source.span(use.node), self.call(use))
        for node in (n for code in traced.code for n in self._program.module.walk(code)):
            if _is_field(node) and (traced, ast.dump(node)) in self._names.fields:
                yield replace(source, node, self._names.fields[traced, ast.dump(node)])

    def call(self, use: TensorUse) -> list[Part]:
        feed = self._conversion.scaffolding.feeds.get(use.run.call, {}) if use.run else {}
        module = self._program.module
        fed = [fed_value(module, each, feed[each]) for each in self._traced.placeholders]
        return [self._name, *in_brackets([*fed, *self._constants()])]

    def _constants(self) -> list[list[Part]]:
        return [[self._source.code(each)] for each in self._traced.arguments]

    def _tracing_arguments(self) -> list[list[Part]]:
        return [] if self._traced.placeholders else self._constants()

    def _parts(self, use: TensorUse) -> list[ast.expr]:
        return self._conversion.traces.leaves[use] if self._traced.is_called_once else [use.node]

    def _keys(self, use: TensorUse) -> list[str]:
        return [ast.dump(part) for part in self._parts(use)]

    @staticmethod
    def _targets(named: list[tuple[ast.expr, str]], wanted: set[str]) -> str:
        return ", ".join(name if ast.dump(node) in wanted else "_" for node, name in named)

    def definition(self) -> Compound:
        traced, program, source = self._traced, self._program, self._source
        at = traced.anchor
        specs = [tensor_spec(source, each) for each in traced.placeholders]
        for constant in self._constants() if specs else ():
            specs.append([tensorflow("TensorSpec.from_tensor", at), "(", *constant, ")"])
        parameters = [each.name.id for each in traced.placeholders]
        for each in traced.arguments:
            parameters.append(getattr(each, "id", "") or self._names.fields[traced, ast.dump(each)])
        header = [
            *tracing_decorator(source, at, specs),
            f"def {self._name}({', '.join(parameters)}):",
        ]
        fed = {program.statement_of(each.call) for each in traced.placeholders}
        last, body = _last_step(program, traced), list[Statement]()
        for piece in (each for each in traced.pieces if each not in fed):
            if piece in self._conversion.traces.leaving and _has_own_comments(program, piece):
                body.append(CommentsAbove(piece))
            if piece is not last or traced.gives_op:
                body.append(Copy([piece]))
            else:
                return Compound(header, [*body, Returned(last)])
        if not traced.results or (traced.gives_op and isinstance(traced.results[0], ast.Name)):
            return Compound(header, body)
        return Compound(
            header, [*body, Line(["" if traced.gives_op else "return ", *self._result()])]
        )

    def _result(self) -> list[Part]:
        source, results, parts = self._source, self._traced.results, list[Part]()
        for result in results:
            span = source.span(result)
            parts += [", ", Reindented([Displaced(span)], source.indent_at(span.start), "")]
        spreads = any(_needs_brackets(source, each) for each in results)
        return ["(", *parts[1:], ")"] if spreads else parts[1:]


def _needs_brackets(source: Source, node: ast.expr) -> bool:
    """Whether it goes on in another line outside any brackets of its own."""
    if node.lineno == node.end_lineno:
        return False
    try:
        ast.parse(source.code(node), mode="eval")
    except SyntaxError:
        return True
    return False


def _is_field(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)


def _last_step(program: Program, traced: Traced) -> ast.Assign | None:
    """The last statement, if it only gives a name to the function's one result."""
    match traced.pieces[-1:], traced.results:
        case [ast.Assign(value=value) as last], [ast.Name() as result]:
            is_fed = any(each.call is value for each in traced.placeholders)
            is_it = program.target_of(value) is program.binding_of(result) is not None
            # Lines that are aligned with a bracket would no longer be, after a `return`.
            first, *others = program.module.source.code(value).splitlines()
            is_aligned = others and not first.endswith(("(", "[", "{"))
            return last if is_it and not (is_fed or is_aligned) else None
    return None


def _has_own_comments(program: Program, piece: ast.stmt) -> bool:
    """Comments that open the test describe the test, and stay."""
    return piece is not program.function.body[0]
