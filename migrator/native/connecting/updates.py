"""Moves the updates that a constructor builds to where the object is made, and a tape can be."""

import ast
from dataclasses import replace

from migrator.native.flow.references import key_of, keys, rename, uses_of
from migrator.native.program import Program
from migrator.native.training.updates import OPTIMIZER_METHODS
from migrator.native.tree.names import class_of, is_inner, last_word, statements_in
from migrator.native.tree.origins import is_compound
from migrator.recording.survey import OPTIMIZER


def move_updates(program: Program, makings: list[ast.Assign]) -> None:
    for method in sorted(program.connected, key=program.line_of):
        moving = _updates_in(program, method)
        if not moving:
            continue
        selves = [n for n in ast.walk(method) if isinstance(n, ast.Name) and n.id == "self"]
        instances = {number for node in selves for number in program.note(node).elements}
        own = [m for m in makings if instances & set(program.note(m.value).elements)]
        if not own or instances != {n for m in own for n in program.note(m.value).elements}:
            program.decline(
                moving[0],
                "not each object that is made there builds this update; build it where the "
                "object is made",
            )
        for statement in moving:
            _keep_what_it_reads(program, method, statement, moving)
        for making in own:
            _put_after(program, making, [program.copy(each) for each in moving])
        for statement in moving:
            program.remove(statement, with_its_comment=False)


def _differentiates(program: Program, node: ast.AST) -> bool:
    if not isinstance(node, ast.Attribute):
        return False
    is_a_method = node.attr in OPTIMIZER_METHODS and program.is_a(node.value, OPTIMIZER)
    return is_a_method or program.dotted.get(node, "").endswith(".gradients")


def _updates_in(program: Program, method: ast.FunctionDef) -> list[ast.stmt]:
    """With the statements that take their results."""
    found, results = [], set[str]()
    for statement in (each for each in statements_in(method) if not is_compound(each)):
        reads, writes = uses_of(program, statement)
        is_one = any(_differentiates(program, node) for node in ast.walk(statement))
        if is_one or results & keys(program, reads):
            around = (e for e in program.ancestors(statement) if program.is_within(e, method))
            if not isinstance(statement, ast.Assign) or any(
                isinstance(each, ast.If | ast.For | ast.While) for each in around
            ):
                program.decline(statement, "build this update where the object is made")
            found.append(statement)
            results |= keys(program, writes)
    return found  # type: ignore[return-value]


def _keep_what_it_reads(
    program: Program, method: ast.FunctionDef, statement: ast.stmt, moving: list[ast.stmt]
) -> None:
    """In attributes, as nothing else of the method is in reach there."""
    owner = class_of(program, method)
    assert owner is not None
    own = {key for each in moving for key in keys(program, uses_of(program, each).writes)}
    kept: list[ast.expr] = [
        node.value
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute) and node.attr in OPTIMIZER_METHODS
        if isinstance(node.value, ast.Call)
    ]
    kept += [
        node
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and not any(program.is_within(node, each) for each in kept)
        if node.id not in (*own, "self") and not is_inner(program, node)
        if program.owner_near(node, statement) and node.id != "tf"
    ]
    for node in kept:
        name = program.fresh_attribute(last_word(node) or "optimizer", owner)
        holder = program.statement(f"{name} = $value", value=program.copy(node))
        program.insert_before(statement, [holder])
        program.flowing[program.rewrite(node, name)] = any(e.flows for e in program.elements(node))
        program.note_as(holder.targets[0].value, program.note(_a_self(method)))


def _a_self(method: ast.FunctionDef) -> ast.AST | None:
    return next((n for n in ast.walk(method) if getattr(n, "id", "") == "self"), None)


def _put_after(program: Program, making: ast.Assign, statements: list[ast.stmt]) -> None:
    """What they write gets a name there, also for those who took it from the object."""
    name, note = program.text(making.targets[0]), program.note(making.value)
    program.retime(statements)
    program.insert_after(making, statements)
    own = {number for making in note.made for number in making.variables}
    for call in (c for each in statements for c in program.nodes(ast.Call, each)):
        seen = program.note(call)  # Of all objects of the class.
        program.note_as(call, replace(seen, trained=[n for n in seen.trained if n in own]))
    names: dict[str, str] = {}
    for statement in statements:
        for key in keys(program, uses_of(program, statement).writes) - names.keys():
            names[key] = program.fresh_name(key.removeprefix("self."), making)
    nodes = [n for each in statements for n in program.nodes(ast.expr, each)]
    for key, new in names.items():
        rename(program, [node for node in nodes if key_of(program, node) == key], new)
        if key.startswith("self."):
            rename(program, reads_from(program, making, key.removeprefix("self.")), new)
    for node in (n for each in statements for n in program.nodes(ast.Name, each)):
        if node.id == "self":
            program.note_as(program.rewrite(node, name), note.of_its_value())


def reads_from(program: Program, making: ast.Assign, word: str = "") -> list[ast.Attribute]:
    """Of the attributes of the object, or of that one, by code that does not build it."""
    instances = set(program.note(making.value).elements)
    return [
        node
        for node in program.nodes(ast.Attribute)
        if word in ("", node.attr) and isinstance(node.ctx, ast.Load)
        if (own := program.note(node.value).elements) and instances.issuperset(own)
        if last_word(node.value) != "self"
    ]
