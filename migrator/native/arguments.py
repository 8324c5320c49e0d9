"""The arguments of a call by their names, and changes to a function together with its calls."""

import ast
from collections.abc import Mapping

from migrator.knowledge import store
from migrator.knowledge.signature import parse_signature
from migrator.native.program import Program
from migrator.native.tree.forest import Hole
from migrator.native.tree.names import class_of, parameters_of

Arguments = dict[str, ast.expr]


def bind(call: ast.Call, names: list[str] | tuple[str, ...]) -> Arguments | None:
    """Without those that are None. None itself if they cannot be told."""
    is_open = any(isinstance(each, ast.Starred) for each in call.args) or len(call.args) > len(
        names
    )
    if is_open or any(word.arg is None for word in call.keywords):
        return None
    given = dict(zip(names, call.args, strict=False)) | {
        w.arg or "": w.value for w in call.keywords
    }
    return {name: value for name, value in given.items() if not is_literal(value, None)}


def as_in_tensorflow_1(program: Program, call: ast.Call, names: str = "") -> Arguments | None:
    signature = parse_signature(store.v1().get(program.name(call.func)))
    return bind(call, names.split() or (signature.positional if signature else ()))


def required(program: Program, call: ast.Call, names: str = "") -> Arguments:
    given = as_in_tensorflow_1(program, call, names)
    if given is None:
        program.decline(call, "its arguments are passed with * or **; spell them out")
    return given


def refuse_others(program: Program, call: ast.Call, given: Arguments, known: str) -> None:
    if others := sorted(given.keys() - set(known.split())):
        program.decline(call, f"no native form is known for its argument `{others[0]}`")


def is_literal(node: ast.AST | None, *values: object) -> bool:
    is_constant = isinstance(node, ast.Constant)
    return is_constant and any(type(v) is type(node.value) and v == node.value for v in values)  # type: ignore[union-attr]


def call_of(
    function: str, *first: Hole, named: Mapping[str, Hole | None] | None = None
) -> tuple[str, dict[str, Hole]]:
    """A template and its holes. Named arguments that are None are left out."""
    holes: dict[str, Hole] = {f"first{number}": each for number, each in enumerate(first)}
    listed = [f"${name}" for name in holes]
    for name, value in (named or {}).items():
        if value is not None:
            holes[name] = value
            listed.append(f"{name}=${name}")
    return f"{function}({', '.join(listed)})", holes


def positional_parameters(program: Program, function: ast.FunctionDef, call: ast.Call) -> list[str]:
    """Those that the positional arguments of a call go to."""
    names = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
    is_unbound = isinstance(call.func, ast.Attribute) and program.definitions(call.func.value)
    return names[1:] if class_of(program, function) and not is_unbound else names


def given_to(program: Program, function: ast.FunctionDef, call: ast.Call) -> Arguments:
    names = positional_parameters(program, function, call)
    if bind(call, names) is None:
        program.decline(call, f"{function.name} is called with * or **; spell its arguments out")
    return dict(zip(names, call.args, strict=False)) | {w.arg or "": w.value for w in call.keywords}


def defaults_of(function: ast.FunctionDef) -> Arguments:
    own = function.args
    plain = [*own.posonlyargs, *own.args][::-1]
    pairs = [
        *zip(plain, own.defaults[::-1], strict=False),
        *zip(own.kwonlyargs, own.kw_defaults, strict=True),
    ]
    return {parameter.arg: default for parameter, default in pairs if default}


def set_parameters(
    program: Program, function: ast.FunctionDef, names: list[str], defaults: Arguments
) -> None:
    """Those without a default come first."""
    known = {each.arg: each for each in (*function.args.args, *function.args.kwonlyargs)}
    names = sorted(names, key=defaults.__contains__)
    function.args.args = [known.get(name) or ast.arg(name) for name in names]
    function.args.defaults = [defaults[name] for name in names if name in defaults]
    function.args.kwonlyargs, function.args.kw_defaults = [], []
    program.adopt(function)


def drop_parameter(program: Program, function: ast.FunctionDef, name: str) -> None:
    if function.args.posonlyargs or function.args.kwonlyargs:
        program.decline(function, f"`{name}` cannot be taken out of these parameters")
    for call in program.callers(function):
        argument = given_to(program, function, call).get(name)
        call.args = [each for each in call.args if each is not argument]
        call.keywords = [word for word in call.keywords if word.arg != name]
    own = function.args
    names = [each.arg for each in own.args if each.arg != name]
    set_parameters(program, function, names, defaults_of(function))
    note_new_signature(program, function)


def add_parameter(
    program: Program, function: ast.FunctionDef, name: str, given: Mapping[ast.Call, ast.expr]
) -> None:
    """After those that have no default, whose callers then name what follows."""
    defaults, names = defaults_of(function), [each.arg for each in function.args.args]
    for call, value in given.items():
        positional = positional_parameters(program, function, call)
        count = len([each for each in positional if each not in defaults])
        if len(call.args) >= count:
            call.args.insert(count, value)
        else:
            call.keywords.append(ast.keyword(name, value))
        program.adopt(call)
    set_parameters(program, function, [*names, name], defaults)
    note_new_signature(program, function)


def note_new_signature(program: Program, definition: ast.FunctionDef | ast.ClassDef) -> None:
    owner = program.parent(definition)
    is_made = definition.name == "__init__" and isinstance(owner, ast.ClassDef)
    name = owner.name if is_made else definition.name  # type: ignore[union-attr]
    program.changed_definitions.add(name)
    full = f"{owner.name}.{name}" if isinstance(owner, ast.ClassDef) and not is_made else name
    entry = program.file_of(definition).path, full
    is_public = not name.startswith("_") and not isinstance(owner, ast.FunctionDef)
    program.changes.signatures += [entry] * (is_public and entry not in program.changes.signatures)


def is_parameter(function: ast.AST | None, name: str) -> bool:
    return isinstance(function, ast.FunctionDef) and name in parameters_of(function)
