"""Splits and joins statements, with no change in meaning."""

import ast

from migrator.native.flow.references import keys, uses_in
from migrator.native.program import Program
from migrator.native.sessions import is_run
from migrator.native.tree.names import COMPREHENSIONS, last_word, scope_of
from migrator.native.tree.origins import is_compound
from migrator.recording.survey import OP


def split_assignments(program: Program) -> None:
    """`a, b = f(), g()`, since a run may need only one of the two."""
    for statement in program.nodes(ast.Assign):
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                read = keys(program, uses_in(program, ast.walk(statement.value)).reads)
                is_free = not read & keys(program, targets) and all(map(last_word, targets))
                if (
                    is_free
                    and program.elements(statement.value)
                    and any(isinstance(v, ast.Call) for v in values)
                ):
                    parts = [
                        program.statement("$a = $b", a=a, b=b)
                        for a, b in zip(targets, values, strict=True)
                    ]
                    program.replace(statement, parts)


def tidy_runs(program: Program) -> None:
    for run in filter(is_run, list(program.nodes(ast.Call))):
        take_in(program, run.args[1], ast.Dict)
        _name_what_is_picked(program, run)


def take_in(program: Program, name: ast.expr, kind: type[ast.expr] = ast.expr) -> None:
    """Puts in its place the value that it was given right before, if it has no other use."""
    statement = program.statement_of(name)
    block = program.block_of(statement)
    match block[: block.index(statement)][-1:]:
        case [ast.Assign([ast.Name(word)], given) as holder] if word == getattr(name, "id", ""):
            mentions = [n for n in program.nodes(ast.Name, scope_of(program, name)) if n.id == word]
            if isinstance(given, kind) and len(mentions) == 2 and _runs_once(program, name):
                program.rewrite(name, "$given", given=given)
                program.remove(holder, with_its_comment=False)


def _name_what_is_picked(program: Program, run: ast.Call) -> None:
    """`run([loss, train_op])[0]`."""
    whole, statement = program.parent(run), program.statement_of(run)
    match whole, run.args[0]:
        case ast.Subscript(_, ast.Constant(int(index))), ast.List(items) | ast.Tuple(items):
            others = [each for number, each in enumerate(items) if number != index]
            is_first = not any(
                isinstance(n, ast.Call)
                and not program.is_within(run, n)
                and not program.is_within(n, run)
                for n in ast.walk(statement)
            )
            if (
                others
                and all(program.holds_only(each, OP) for each in others)
                and is_first
                and _runs_once(program, run)
            ):
                name = program.fresh_name(f"{last_word(items[index]) or 'result'}_value", statement)
                targets = ", ".join(name if each not in others else "_" for each in items)
                program.flowing[program.rewrite(whole, name)] = False
                program.insert_before(statement, program.statements(f"{targets} = $run", run=run))


def _runs_once(program: Program, node: ast.expr) -> bool:
    """Each time that its statement does."""
    statement = program.statement_of(node)
    around = program.enclosing(node, (*COMPREHENSIONS, ast.Lambda, ast.IfExp, ast.BoolOp))
    return not is_compound(statement) and not (around and program.is_within(around, statement))


def join_returns(program: Program) -> None:
    """`x = f()` and `return x`, where we wrote either."""
    for statement in program.nodes(ast.Return):
        block = program.block_of(statement)
        match block[: block.index(statement) + 1][-2:]:
            case [ast.Assign([ast.Name(name)], value) as making, ast.Return(ast.Name(given))]:
                if name == given and (program.is_ours(making) or program.is_ours(statement)):
                    program.replace(making, program.statements("return $value", value=value))
                    program.remove(statement, with_its_comment=False)
