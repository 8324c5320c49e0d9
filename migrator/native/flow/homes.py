"""Finds the functions that hold inputs, updates and runs, and tidies what leads to them."""

import ast

from migrator.native.arguments import (
    add_parameter,
    defaults_of,
    drop_parameter,
    given_to,
    note_new_signature,
)
from migrator.native.flow.marking import anchors, flows, is_transparent
from migrator.native.flow.references import key_of, rename, uses_in
from migrator.native.program import Program
from migrator.native.tree.names import (
    bound_in,
    class_of,
    fresh,
    nodes_in,
    own_parts,
    owner_of,
    scope_of,
    statements_in,
    words_in,
)
from migrator.recording.survey import OBJECT


def gives_flow(program: Program, function: ast.FunctionDef) -> bool:
    returns = (each for each in statements_in(function) if isinstance(each, ast.Return))
    return any(each.value and flows(program, each.value) for each in returns)


def stores_flow(program: Program, function: ast.FunctionDef) -> bool:
    """In the attributes of its object."""
    for statement in statements_in(function) if class_of(program, function) else ():
        writes = uses_in(program, own_parts(statement)).writes
        if any(isinstance(each, ast.Attribute) for each in writes) and flows(program, statement):
            return True
    return False


def find_homes(program: Program) -> None:
    program.homes = {file.tree for file in program.files.values()}
    functions = [
        each
        for each in program.nodes(ast.FunctionDef)
        if any(map(program.is_reached, each.body)) and each not in program.connected
    ]
    while found := [
        each for each in functions if each not in program.homes and _is_home(program, each)
    ]:
        program.homes.update(found)


def _is_home(program: Program, function: ast.FunctionDef) -> bool:
    if any(anchors(program, node) for node in nodes_in(function)):
        return True
    is_called_once = function.name == "__init__" or not gives_flow(program, function)
    return is_called_once and function.name != "__call__" and stores_flow(program, function)


def inline_builders(program: Program) -> None:
    """A function that returns inputs or updates cannot stay one, since those have no value now."""
    for function in program.nodes(ast.FunctionDef):
        if function in program.homes and gives_flow(program, function):
            _inline(program, function)


def _inline(program: Program, function: ast.FunctionDef) -> None:
    calls, last = program.callers(function), function.body[-1]
    while is_transparent(program, last):
        last = last.body[-1]  # type: ignore[attr-defined]
    statement = program.statement_of(calls[0]) if len(calls) == 1 else None
    returns = [each for each in statements_in(function) if isinstance(each, ast.Return)]
    is_simple = (
        isinstance(statement, ast.Assign) and statement.value is calls[0] and returns == [last]
    )
    is_near = is_simple and program.file_of(calls[0]) is program.file_of(function)
    if not is_near or (
        class_of(program, function) and program.text(calls[0].func) != f"self.{function.name}"
    ):
        program.decline(
            function,
            f"{function.name} returns placeholders or training ops, which is converted only "
            "if it is "
            "called once, in its own file; make it a class that keeps them in attributes",
        )
    assert isinstance(statement, ast.Assign) and isinstance(last, ast.Return) and last.value
    given = defaults_of(function) | given_to(program, function, calls[0])
    target, value = statement.targets[0], last.value
    is_split = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
    results = list(zip(target.elts, value.elts, strict=True)) if is_split else [(target, value)]  # type: ignore[attr-defined]
    same = {program.text(a) for a, b in results if program.text(a) == program.text(b)}
    same |= {name for name, argument in given.items() if program.text(argument) == name}
    scope, taken = scope_of(program, statement), words_in(program.file_of(function).tree)
    outer = bound_in(program, scope) | {n.id for n in nodes_in(scope) if isinstance(n, ast.Name)}
    new_names = {
        n: fresh(n, taken) for n in (bound_in(program, function) & outer) - same - {"self"}
    }
    for node in ast.walk(function):
        if isinstance(node, ast.Name):
            node.id = new_names.get(node.id, node.id)
    starts = [
        program.statement("$name = $value", name=new_names.get(name, name), value=argument)
        for name, argument in given.items()
        if name not in same
    ]
    ends = [
        program.statement("$a = $b", a=a, b=b) for a, b in results if program.text(a) not in same
    ]
    program.replace(last, ends)
    note_new_signature(program, function)
    program.remove(function, with_its_comment=False)
    body = function.body[bool(ast.get_docstring(function)) :]
    program.insert_before(statement, [*starts, *body])
    program.hand_comments(statement, [*starts, *body][0])
    program.remove(statement)


def drop_flowing_parameters(program: Program) -> None:
    """A home is told which tensor it was given by the survey, and no longer by its callers."""
    for function in program.nodes(ast.FunctionDef):
        calls = [
            c
            for c in program.callers(function)
            if any(flows(program, a) for a in (*c.args, *c.keywords))
        ]
        is_needed = function not in program.homes and _uses_flow(program, function)
        if not calls or is_needed or function in program.connected:
            continue
        given = [pair for call in calls for pair in given_to(program, function, call).items()]
        for name, value in given:
            if flows(program, value) and not isinstance(
                value, ast.Name | ast.Attribute | ast.Subscript
            ):
                statement = program.statement_of(value)
                own = program.rewrite(value, program.fresh_name(name, statement))
                program.insert_before(statement, program.statements("$a = $b", a=own.id, b=value))
        for name in {name for name, value in given if flows(program, value)}:
            drop_parameter(program, function, name)


def _uses_flow(program: Program, function: ast.FunctionDef) -> bool:
    return any(flows(program, node) for node in function.body)


def pass_what_flows(program: Program) -> None:
    """A function that takes a tensor from the code around it gets it as an argument."""
    for _ in range(len(list(program.nodes(ast.FunctionDef)))):
        others = program.homes | program.connected
        functions = [each for each in program.nodes(ast.FunctionDef) if each not in others]
        if not sum(_pass_to(program, function) for function in functions):
            return


def _pass_to(program: Program, function: ast.FunctionDef) -> bool:
    reads, writes = uses_in(program, nodes_in(function))
    written, outer = {key_of(program, each) for each in writes}, dict[str, list[ast.expr]]()
    for node in reads:
        is_free = not isinstance(node, ast.Name) or owner_of(program, node) in program.homes
        is_flow = any(each.flows for each in program.elements(node))
        if is_flow and is_free and key_of(program, node) not in written:
            outer.setdefault(key_of(program, node), []).append(node)
    calls = program.callers(function) if outer else []
    for key, nodes in outer.items() if calls else ():
        name = key if key.isidentifier() else fresh(key.rpartition(".")[2], words_in(function))
        given = {call: as_seen_by(program, call, nodes[0]) for call in calls}
        add_parameter(program, function, name, given)
        rename(program, nodes, name)
    return bool(outer and calls)


def as_seen_by(program: Program, call: ast.Call, node: ast.expr) -> ast.expr:
    copy = program.copy(node)
    is_own = isinstance(copy, ast.Attribute) and getattr(copy.value, "id", "") == "self"
    if is_own:
        instance = call.func if program.is_a(call.func, OBJECT) else call.func.value  # type: ignore[attr-defined]
        copy.value = program.copy(instance)  # type: ignore[attr-defined]
        program.adopt(copy)
    return copy
