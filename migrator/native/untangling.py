"""Splits and joins statements, with no change in meaning."""

import ast
from itertools import pairwise
from typing import TypeGuard

from migrator.native.flow.references import keys, uses_in
from migrator.native.program import Program
from migrator.native.sessions import is_run
from migrator.native.tree.names import COMPREHENSIONS, last_word, scope_of, words_in
from migrator.native.tree.origins import is_compound
from migrator.recording.survey import OP, TENSOR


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


def feed_states_whole(program: Program) -> None:
    """In the place of a loop that feeds the `c` and the `h` of each layer."""
    for loop in program.nodes(ast.For):
        match loop:
            case ast.For(
                ast.Tuple([ast.Name(index), ast.Tuple([ast.Name(c), ast.Name(h)])]),
                ast.Call(ast.Name("enumerate"), [tensors], []),
                [ast.Assign([ast.Subscript(feeds)], first), _],
            ) if program.holds_only(tensors, TENSOR):
                state = next((n.value for n in ast.walk(first) if _is_item(n, index)), None)
                fed, given = program.text(feeds), program.text(state or first)
                forms = [
                    {f"{fed}[{c}] = {given}[{index}]{a}", f"{fed}[{h}] = {given}[{index}]{b}"}
                    for a, b in ((".c", ".h"), ("[0]", "[1]"))
                ]
                if state and set(map(ast.unparse, loop.body)) in forms:
                    whole = program.statements("$a[$b] = $c", a=feeds, b=tensors, c=state)
                    program.replace(loop, whole)


def _is_item(node: ast.AST, index: str) -> TypeGuard[ast.Subscript]:
    return isinstance(node, ast.Subscript) and getattr(node.slice, "id", "") == index


def tidy_runs(program: Program) -> None:
    for run in filter(is_run, list(program.nodes(ast.Call))):
        _gather_feeds(program, run)
        take_in(program, run.args[1], ast.Dict)
        _name_what_is_picked(program, run)


def _gather_feeds(program: Program, run: ast.Call) -> None:
    """Entries that are added right after the dictionary was made."""
    statement, name = program.statement_of(run), getattr(run.args[1], "id", None)
    block = program.block_of(statement)
    for earlier, later in pairwise(block[: block.index(statement)]):
        if program.is_attached(earlier):
            holder = earlier
        match holder, later:
            case (
                ast.Assign([ast.Name(made)], ast.Dict() as feeds),
                ast.Assign([ast.Subscript(ast.Name(changed), key)], value),
            ) if made == changed == name and name not in words_in(value):
                if program.text(key) not in [program.text(each) for each in feeds.keys if each]:
                    feeds.keys.append(key)
                    feeds.values.append(value)
                    program.adopt(feeds)
                    program.remove(later)


def take_in(program: Program, name: ast.expr, kind: type[ast.expr] = ast.expr) -> None:
    """Puts in its place the value that it was given right before, if it has no other use."""
    statement = program.statement_of(name)
    block = program.block_of(statement)
    match block[: block.index(statement)][-1:]:
        case [ast.Assign([ast.Name(word)], given) as holder] if word == getattr(name, "id", ""):
            is_private = _is_read_only_at_once(program, word, scope_of(program, name))
            if isinstance(given, kind) and is_private and _runs_once(program, name):
                program.rewrite(name, "$given", given=given)
                program.remove(holder, with_its_comment=False)


def _is_read_only_at_once(program: Program, word: str, scope: ast.AST) -> bool:
    """Each value is read at most once, by the statement after its assignment."""
    mentions = (n for n in program.nodes(ast.Name, scope) if n.id == word)
    readers = [program.statement_of(n) for n in mentions if isinstance(n.ctx, ast.Load)]
    for reader in readers:
        block = program.block_of(reader)
        before = block[: block.index(reader)][-1:]
        if word not in [getattr(t, "id", "") for s in before for t in getattr(s, "targets", ())]:
            return False
    return len(set(readers)) == len(readers)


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
