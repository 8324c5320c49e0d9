"""Reads where a test expects an error from a run."""

import ast

from msgspec import Struct

from migrator.analysis.flow.datasets import is_dataset
from migrator.analysis.flow.values import Run
from migrator.analysis.graph.expectations import expected_error
from migrator.knowledge.effects import Effect
from migrator.planning.eager.steps import Origin, Program

_CANNOT_FAIL = {"constant", "zeros", "ones", "placeholder", "convert_to_tensor", "Variable"}
_MAY_BUILD = (ast.Call, ast.BinOp, ast.UnaryOp, ast.Subscript, ast.Compare, ast.AugAssign)


class Guard(Struct, frozen=True):
    """A `with assertRaises` or a `try`, and one kind of error that it takes."""

    statement: ast.stmt
    expected: ast.expr | None
    by_type_alone: bool


def guards_of(program: Program, node: ast.AST) -> list[Guard]:
    values = program.values
    found = []
    for ancestor in program.module.ancestors(node):
        if ancestor is program.function:
            break
        if isinstance(ancestor, ast.Try) and node in ancestor.body:
            found += [Guard(ancestor, h.type, h.name is None) for h in ancestor.handlers]
        elif isinstance(ancestor, ast.With):
            for item in ancestor.items:
                if expected := expected_error(values, item.context_expr):
                    call = item.context_expr
                    assert isinstance(call, ast.Call)
                    simple = call.args == [expected] and not call.keywords
                    found.append(Guard(ancestor, expected, simple and not item.optional_vars))
        node = ancestor
    return found


def mark_suspects(program: Program, runs: list[Run]) -> None:
    """Marks the steps that would raise an expected error too early: outside their guard."""
    guarded = {run: guards for run in runs if (guards := guards_of(program, run.call))}
    if not guarded:
        return
    proven = {s for run in runs if run not in guarded for s in program.trace(run.fetch).statements}
    for run, guards in guarded.items():
        inside = set(program.module.walk(guards[0].statement))
        for statement in program.trace(run.fetch).statements - proven - inside:
            # A loop over the functions to try builds nothing itself.
            value = statement.iter if isinstance(statement, ast.For) else statement
            builds = any(isinstance(n, _MAY_BUILD) for n in program.module.walk(value))
            is_set_up = _only_makes_inputs(program, statement, run)
            if builds and not is_set_up and not _is_harmless(program, statement):
                program.origins[statement] = Origin.ERROR


def _is_harmless(program: Program, statement: ast.stmt) -> bool:
    """Whether executing the ops of a statement cannot raise what running them would."""
    values = program.values
    value = getattr(statement, "value", None)
    if isinstance(value, ast.Call) and values.tensorflow_name(value) in _CANNOT_FAIL:
        return not any(map(values.is_graph, value.args))
    # A dataset fails only when it is read.
    return any(
        program.origins.get(node) is Origin.NEXT
        or (isinstance(node, ast.expr) and values.effect(node) & Effect.DATASET)
        or values.own_method(node) == "getNext"
        or (
            isinstance(node, ast.Name)
            and isinstance(node.ctx, ast.Load)
            and is_dataset(program.module, node)
        )
        for node in program.module.walk(statement)
    )


def _only_makes_inputs(program: Program, statement: ast.stmt, run: Run) -> bool:
    """A helper of the test's own that takes no tensor, and whose result is not yet the fetch."""
    call = getattr(statement, "value", None)
    return (
        isinstance(call, ast.Call)
        and bool(program.values.own_method(call))
        and not program.trace(call).statements
        and any(
            other is not statement and statement in program.trace(other).statements
            for other in program.trace(run.fetch).statements
        )
    )


def end_of_sequence(program: Program, runs: list[Run]) -> list[ast.expr] | None:
    """The `OutOfRangeError`s that must become `StopIteration`; None if `next` will not do."""
    values = program.values
    ends: dict[ast.expr, bool] = {}
    for run in runs:
        reads = bool(program.trace(run.fetch).of_kind(Origin.NEXT))
        for guard in guards_of(program, run.call):
            name = values.tensorflow_name(guard.expected) if guard.expected else ""
            if guard.expected and name == "errors.OutOfRangeError":
                if reads and not guard.by_type_alone:
                    return None
                ends[guard.expected] = ends.get(guard.expected, False) or reads
            elif reads and (not name.startswith("errors.") or name == "errors.OpError"):
                return None
        in_generator = any(
            isinstance(node, ast.GeneratorExp) for node, _ in program.context(run.call)
        )
        if reads and in_generator:
            return None
    return [expected for expected, reads in ends.items() if reads]
