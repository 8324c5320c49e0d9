"""`tf.Variable` in the place of `get_variable`, and name scopes in the place of its scopes."""

import ast

from migrator.native.arguments import Arguments, bind, call_of, is_literal, refuse_others, required
from migrator.native.program import Form, Maker, Program
from migrator.native.tree.forest import Hole
from migrator.recording.survey import TENSOR, VARIABLE

_KEPT = "initial_value trainable validate_shape name dtype constraint shape"
_FILLS = {"tf.zeros_initializer()": "tf.zeros", "tf.ones_initializer()": "tf.ones"}
_GLOBAL_STEPS = ("train.get_or_create_global_step", "train.create_global_step")


def reached_calls(program: Program, *names: str) -> list[ast.Call]:
    return [call for call in program.calls(*names) if program.is_reached(call)]


def word_for(name: ast.AST | None, otherwise: str) -> str:
    """What the user called it, if that is written out."""
    value = getattr(name, "value", None)
    return value if isinstance(name, ast.Constant) and isinstance(value, str) else otherwise


def scope_initializer(program: Program, node: ast.AST) -> ast.expr | None:
    """That of the nearest variable scope around it which has one."""
    for block in program.ancestors(node):
        for item in reversed(getattr(block, "items", [])):
            call = item.context_expr
            is_a_scope = isinstance(call, ast.Call) and program.name(call.func) == "variable_scope"
            if is_a_scope and (found := required(program, call).get("initializer")):
                return program.copy(found)
    return None


def rewrite_variables(program: Program) -> None:
    for call in program.nodes(ast.Call):
        name, made = program.name(call.func), program.note(call).made
        is_new = program.dotted.get(call.func) == "tensorflow.Variable"
        if name == "Variable" and not program.is_reached(call) and _is_plain(call):
            program.rewrite(call.func, "tf.Variable")  # In eager code these make the same.
        if not made or not (is_new or name in ("Variable", "get_variable", *_GLOBAL_STEPS)):
            continue
        given = {} if is_new else required(program, call)
        if name == "Variable":
            refuse_others(program, call, given, f"{_KEPT} use_resource")
            call.keywords = [word for word in call.keywords if word.arg != "use_resource"]
            program.rewrite(call.func, "tf.Variable")
        elif name == "get_variable":
            template, holes = _as_variable(program, call, given)
            call = program.rewrite(call, template, **holes)
        elif name:
            text = 'tf.Variable(0, trainable=False, name="global_step", dtype=tf.int64)'
            call = program.rewrite(call, text)
        word = "global_step" if name in _GLOBAL_STEPS else word_for(given.get("name"), "variable")
        program.makers[call], program.flowing[call] = Maker(made, Form.VARIABLE, word), False


def _is_plain(call: ast.Call) -> bool:
    given = bind(call, ["initial_value", "trainable"])
    return given is not None and given.keys() <= {"initial_value", "trainable", "name", "dtype"}


def _as_variable(program: Program, call: ast.Call, given: Arguments) -> tuple[str, dict[str, Hole]]:
    refuse_others(
        program, call, given, "name shape dtype initializer trainable use_resource constraint"
    )
    initializer = given.get("initializer") or scope_initializer(program, call)
    shape, dtype = given.get("shape"), given.get("dtype")
    named: dict[str, Hole | None] = {
        name: given.get(name) for name in ("name", "trainable", "constraint")
    }
    if is_literal(named["trainable"], True):  # type: ignore[arg-type]
        del named["trainable"]
    if shape is None:
        value = initializer or "None"  # Then it is reused, and the first that was made stands here.
        return call_of("tf.Variable", value, named=named | {"dtype": dtype})
    if program.note(shape).types == ["int"] or isinstance(shape, ast.Constant):
        shape = program.expression("[$size]", size=shape)
    is_whole = any("float" not in each.dtype for each in program.elements(call))
    usual = "tf.zeros" if is_whole else "keras.initializers.GlorotUniform()"
    maker: Hole = _FILLS.get(program.text(initializer), initializer) if initializer else usual
    if initializer and program.is_a(initializer, TENSOR, VARIABLE):
        return call_of("tf.Variable", initializer, named=named)
    if initializer and "NoneType" in program.note(initializer).types:
        maker = program.expression(f"$given or {usual}", given=initializer)
    template, holes = call_of("$maker", shape, named={"dtype": dtype})
    return call_of("tf.Variable", program.expression(template, maker=maker, **holes), named=named)


def rewrite_scopes(program: Program) -> None:
    """What a scope reused, the survey has seen, and the same object is called again."""
    for call in reached_calls(program, "variable_scope"):
        given, item = required(program, call), program.parent(call)
        refuse_others(program, call, given, "name_or_scope default_name values initializer reuse")
        block = program.statement_of(call)
        if not isinstance(item, ast.withitem) or not isinstance(block, ast.With):
            program.decline(call, "a variable scope that is kept for later has no native form")
        name, default = given.get("name_or_scope"), given.get("default_name")
        item.optional_vars = None
        if name and program.elements(name):  # It enters a scope again, only to reuse it.
            block.items.remove(item)
            if not block.items:
                program.unwrap(block)
        elif name and default:
            program.rewrite(call, "tf.name_scope($name or $default)", name=name, default=default)
        else:
            program.rewrite(call, "tf.name_scope($name)", name=name or default or '""')
    for call, variable in program.method_calls(VARIABLE, "initialized_value"):
        program.rewrite(call, "$variable", variable=variable)
