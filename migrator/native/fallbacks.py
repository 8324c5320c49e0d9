"""Drops what a script tried for another version of TensorFlow, where its first try worked."""

import ast

from migrator.native.program import Program


def drop_version_fallbacks(program: Program) -> None:
    for attempt in program.nodes(ast.Try):
        if attempt.orelse or attempt.finalbody or len(attempt.handlers) != 1:
            continue
        first, second = attempt.body, attempt.handlers[0].body
        is_unused = all(map(program.is_reached, first)) and not program.is_reached(second[0])
        is_a_twin = len(first) == len(second) and all(
            _are_twins(program, *pair) for pair in zip(first, second, strict=True)
        )
        if is_unused and is_a_twin:
            path = program.file_of(attempt).path
            nodes = (node for each in second for node in ast.walk(each))
            lines = {program.line_of(node) for node in nodes if isinstance(node, ast.expr)}
            program.changes.dropped += [(path, line) for line in sorted(lines)]
            program.unwrap(attempt, with_its_comment=False)


def _are_twins(program: Program, first: ast.stmt, second: ast.stmt) -> bool:
    """Both build the same result with TensorFlow, and from the same things."""
    if type(first) is not type(second) or not isinstance(first, ast.Assign | ast.Expr | ast.Return):
        return False
    (made, read), (other_made, other_read) = _names(program, first), _names(program, second)
    are_calls = _calls_tensorflow(program, first) and _calls_tensorflow(program, second)
    return are_calls and made[:1] == other_made[:1] and read == other_read


def _calls_tensorflow(program: Program, statement: ast.stmt) -> bool:
    calls = [each for each in ast.walk(statement) if isinstance(each, ast.Call)]
    names = (program.dotted.get(each.func, "") for each in calls)
    is_run = any(program.note(each).runs and each.args for each in calls)
    return not is_run and any(name.startswith(("tensorflow", "tf_keras")) for name in names)


def _names(program: Program, statement: ast.stmt) -> tuple[list[str], set[str]]:
    names = [n for n in ast.walk(statement) if isinstance(n, ast.Name) and n not in program.dotted]
    made = [each.id for each in names if isinstance(each.ctx, ast.Store)]
    return made, {each.id for each in names if isinstance(each.ctx, ast.Load)}
