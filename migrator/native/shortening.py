"""Copies of a program whose long loops make only the rounds that reach something new."""

import ast

from migrator.native.program import Program
from migrator.native.tree.names import LOOPS, scope_of


def last_run(program: Program) -> float:
    """When the last kind of run was first reached."""
    return max(
        (
            note.time
            for notes in program.survey.notes.values()
            for note in notes.values()
            if note.runs
        ),
        default=0,
    )


def has_late_changes(program: Program) -> bool:
    nodes = (node for node in program.nodes(ast.Call) if program.note(node).is_late)
    return any(program.note(node).runs or program.name(node.func) for node in nodes)


def end_of(program: Program) -> float | None:
    """The time of the first statement past all changes. What follows may count on whole loops."""
    since = last_run(program)
    plain = (
        s
        for s in program.nodes(ast.stmt)
        if isinstance(scope_of(program, s), ast.Module) and not program.is_ours(s)
    )
    later = (
        program.note(s).time for s in plain if not program.enclosing(s, (*LOOPS, ast.ClassDef))
    )
    return min((time for time in later if time > since), default=None)


def shorten(program: Program, end: float | None) -> None:
    for statement in program.nodes(ast.stmt):
        note = program.note(statement)
        if note.time == end:
            program.insert_before(statement, program.statements("raise SystemExit"))
        if note.rounds and isinstance(statement, ast.For):
            template = (
                f"(each for n, each in zip(range({note.rounds[-1] + 1}), $items) if n in "
                f"{set(note.rounds)})"
            )
            program.rewrite(statement.iter, template, items=statement.iter)
        elif note.rounds and isinstance(statement, ast.While):
            left = program.fresh_name("rounds_left", statement)
            program.insert_before(
                statement, program.statements(f"{left} = iter(range(1, {len(note.rounds) + 1}))")
            )
            program.rewrite(statement.test, f"next({left}, 0) and $test", test=statement.test)
