"""Reads where a test expects an error from a run."""

import ast
import re

from msgspec import Struct

from migrator.analysis.tensors.expectations import expected_error, is_op_error
from migrator.analysis.tensors.values import Run
from migrator.planning.causes import Cause
from migrator.planning.eager.liveness import is_harmless
from migrator.planning.eager.steps import Origin, Program

# An eager assertion words its message otherwise, and an eager error names no node.
_GRAPH_WORDING = re.compile(r"(?i)assert|condition|node|\[|:0")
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
        elif expected_error(values, ancestor):
            program.doubt(Cause.HIDDEN_RUN, ancestor)
        node = ancestor
    return found


def mark_suspects(program: Program, runs: list[Run]) -> None:
    """Marks the steps that would raise an expected error too early: outside their guard."""
    guarded = {run: guards for run in runs if (guards := guards_of(program, run.call))}
    if not guarded:
        return
    for run, guards in guarded.items():
        if not all(is_op_error(program.values, guard.expected) for guard in guards):
            program.doubt(Cause.BUILD_ERROR, run.call)
        if any(_quotes_the_graph(program, guard) for guard in guards):
            program.doubt(Cause.ERROR_WORDING, run.call)
    proven = {s for run in runs if run not in guarded for s in program.trace(run.fetch).statements}
    for run, guards in guarded.items():
        inside = set(program.module.walk(guards[0].statement))
        for statement in program.trace(run.fetch).statements - proven - inside:
            # A loop over the functions to try builds nothing itself.
            value = statement.iter if isinstance(statement, ast.For) else statement
            builds = any(isinstance(n, _MAY_BUILD) for n in program.module.walk(value))
            is_set_up = program.doubts and _only_makes_inputs(program, statement, run)
            if builds and not is_set_up and not is_harmless(program, statement):
                program.origins[statement] = Origin.ERROR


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


def _quotes_the_graph(program: Program, guard: Guard) -> bool:
    for item in getattr(guard.statement, "items", []):
        call = item.context_expr
        if expected := expected_error(program.values, call):
            for argument in [*call.args, *(word.value for word in call.keywords)]:
                message = getattr(program.module.value_of(argument), "value", None)
                is_own = isinstance(message, str) and not _GRAPH_WORDING.search(message)
                if argument is not expected and not is_own:
                    return True
    return False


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
