"""Finds the objects that are built from tensors, and which of their statements compute."""

import ast
from collections.abc import Iterator

from migrator.native.flow.marking import flows, is_an_input, mark_as_plain
from migrator.native.flow.references import uses_in
from migrator.native.graph.specs import inputs_of
from migrator.native.program import Program
from migrator.native.sessions import is_run
from migrator.native.tree.names import class_of, last_word, own_parts, scope_of, statements_in
from migrator.native.tree.origins import is_compound
from migrator.recording.survey import OBJECT

_DESCRIBES = ("shape", "get_shape", "dtype")


def constructions(program: Program) -> list[ast.Call]:
    """Of the project's objects, with a tensor among the arguments."""
    return [
        call
        for call in program.nodes(ast.Call)
        if any(isinstance(each, ast.ClassDef) for each in program.definitions(call.func))
        if program.is_a(call, OBJECT) and program.callees(call)
        if any(flows(program, each) for each in (*call.args, *call.keywords))
    ]


def find_connected(program: Program) -> list[ast.Assign]:
    """Notes their methods, and returns the statements that make the outermost of them."""
    calls = constructions(program)
    classes = {each for call in calls for each in program.classes(call)}
    entered = _entered_by(program, calls)
    program.connected = {each for each in entered if class_of(program, each) in classes}
    for node in (node for function in entered for node in ast.walk(function)):
        if is_an_input(program, node) or is_run(node):
            program.decline(
                node,
                "an object that is given tensors makes a placeholder or a run of its own here; "
                "take that out of its constructor",
            )
    _refuse_unreached_relatives(program, classes)
    _mark_descriptions(program)
    _mark_attributes(program, classes)
    outermost = [call for call in calls if scope_of(program, call) not in entered]
    return [_naming(program, call) for call in outermost]


def _entered_by(program: Program, calls: list[ast.Call]) -> set[ast.FunctionDef]:
    found: set[ast.FunctionDef] = set()
    waiting = list(calls)
    while waiting:
        for function in set(program.callees(waiting.pop())) - found:
            found.add(function)
            waiting += program.nodes(ast.Call, function)
    return found


def _naming(program: Program, call: ast.Call) -> ast.Assign:
    match program.parent(call):
        case ast.Assign([ast.Name()]) as statement:
            return statement
    program.decline(call, "this object is given tensors; assign it to a name of its own")


def family_of(program: Program, owner: ast.ClassDef | None) -> set[ast.ClassDef]:
    """The classes that it is tied to by inheritance, at any remove."""
    ties = [
        {each, base}
        for each in program.nodes(ast.ClassDef)
        for base in (b for node in each.bases for b in program.definitions(node))
    ]
    found = {owner} if owner else set()
    while more := [tie for tie in ties if tie & found and tie - found]:
        found = found.union(*more)
    return found


def _refuse_unreached_relatives(program: Program, classes: set[ast.ClassDef]) -> None:
    """Nothing would connect such a class, though the code around it would now count on that."""
    made = {each for call in program.nodes(ast.Call) for each in program.classes(call)}
    for owner in program.nodes(ast.ClassDef):
        has_methods = any(isinstance(each, ast.FunctionDef) for each in owner.body)
        if has_methods and owner not in made and family_of(program, owner) & classes:
            program.decline(
                owner,
                f"this would have to change, and no run reached it; nothing made a {owner.name}: "
                "add a --run or a test that does, or delete it",
            )


def holds_inputs(program: Program, node: ast.AST) -> bool:
    """Placeholders alone, so that their specs can stand in for them."""
    inputs = {n for each in inputs_of(program) for n in program.note(each.value).elements}
    own = program.note(node).elements
    return bool(own) and inputs.issuperset(own)


def _mark_descriptions(program: Program) -> None:
    """How many placeholders there are, and their shapes, are known before any step."""
    for node in (n for function in program.connected for n in program.nodes(ast.expr, function)):
        match node:
            case ast.Attribute(described, word) if word in _DESCRIBES:
                pass
            case ast.Call(ast.Name("len"), [described]):
                pass
            case _:
                continue
        if holds_inputs(program, described):
            whole = program.parent(node)
            if last_word(node) == "get_shape" and whole:
                node = program.rewrite(whole, "$described.shape", described=described)
            mark_as_plain(program, node)


def _own_attributes(nodes: list[ast.expr]) -> Iterator[ast.Attribute]:
    own = (each for each in nodes if isinstance(each, ast.Attribute))
    return (each for each in own if last_word(each.value) == "self")


def _mark_attributes(program: Program, classes: set[ast.ClassDef]) -> None:
    """One that holds tensors is set in each step, also where it gets a number or an empty list."""
    for family in {frozenset(family_of(program, each)) for each in classes}:
        methods = [each for each in program.connected if class_of(program, each) in family]
        statements = [each for method in methods for each in statements_in(method)]
        written, changed = set[str](), set[str]()
        for statement in (s for s in statements if flows(program, s) and not is_compound(s)):
            reads, writes = uses_in(program, own_parts(statement))
            for each in () if _keeps_objects(program, statement) else _own_attributes(writes):
                (changed if each in reads else written).add(each.attr)
        for statement in statements:
            reads, writes = uses_in(program, own_parts(statement))
            is_a_start = getattr(program.parent(statement), "name", "") == "__init__"
            if isinstance(statement, ast.Assign) and statement.value not in program.makers:
                names = {each.attr for each in _own_attributes(writes)}
                if names & (changed if is_a_start else changed | written):
                    program.flowing[statement.value] = True
            for read in _own_attributes(reads) if not program.is_reached(statement) else ():
                program.flowing.setdefault(read, read.attr in written | changed)


def _keeps_objects(program: Program, statement: ast.stmt) -> bool:
    """`self.layers.append(Layer(x))`, which is done once."""
    value = getattr(statement, "value", None)
    kept = getattr(value, "args", ()) if isinstance(statement, ast.Expr) else [value]
    return bool(kept) and all(program.holds_only(each, OBJECT) for each in kept)
