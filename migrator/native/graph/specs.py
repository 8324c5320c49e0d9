"""Names the `tf.TensorSpec` that each placeholder leaves behind, which then tells its shape."""

import ast

from migrator.native.arguments import required
from migrator.native.flow.marking import is_an_input, mark_as_plain
from migrator.native.flow.references import key_of
from migrator.native.program import Program
from migrator.native.tree.names import scope_of


def inputs_of(program: Program) -> list[ast.Assign]:
    """The statements that name a placeholder, or a table of them."""
    return [
        statement
        for statement in program.nodes(ast.Assign)
        if statement in program.tables or is_an_input(program, statement.value)
        if key_of(program, statement.targets[0])
    ]


def read_shapes_from_specs(program: Program) -> None:
    """Where the shape of a placeholder sizes a variable, that need not wait for a first call."""
    for statement in inputs_of(program):
        for node in program.nodes(ast.Attribute, scope_of(program, statement)):
            whole = program.parent(node) if node.attr == "get_shape" else node
            if node.attr in ("shape", "get_shape") and whole:
                spec = spec_for(program, node.value, statement)
                if spec:
                    mark_as_plain(program, program.rewrite(whole, "$spec.shape", spec=spec))


def spec_for(program: Program, node: ast.expr, statement: ast.Assign) -> ast.expr | None:
    """In the place of `node`, if that is what the statement names, or an item of it."""
    if isinstance(node, ast.Subscript) and statement in program.tables:
        whole = spec_for(program, node.value, statement)
        return whole and program.expression("$whole[$i]", whole=whole, i=program.copy(node.slice))
    is_named = key_of(program, node) == key_of(program, statement.targets[0])
    is_same = program.note(node).elements == program.note(statement.value).elements != []
    return program.expression(spec_of(program, statement)) if is_named and is_same else None


def spec_of(program: Program, statement: ast.Assign) -> str:
    if statement not in program.specs:
        word = key_of(program, statement.targets[0]).removeprefix("self.").rstrip("_")
        word = f"{word.removesuffix('s')}_specs" if statement in program.tables else f"{word}_spec"
        program.specs[statement] = program.fresh_target(word, statement)
    return program.specs[statement]


def as_a_spec(program: Program, call: ast.Call) -> ast.expr:
    given = required(program, call)
    kind = "SparseTensorSpec" if "sparse" in program.name(call.func) else "TensorSpec"
    dtype = given.get("dtype") or f"tf.{program.elements(call)[0].dtype}"
    shape = given.get("shape") or program.expression("None")
    if isinstance(shape, ast.Constant) and shape.value is not None:
        shape = program.expression("[$size]", size=shape)
    elif isinstance(shape, ast.Call) and program.dotted.get(shape.func, "").endswith(".constant"):
        shape = next(iter(shape.args), shape)
    return program.expression(f"tf.{kind}($shape, $dtype)", shape=shape, dtype=dtype)


def as_fed(program: Program, given: ast.expr, elements: list[int], is_listed: bool) -> ast.expr:
    """A session made an array of anything, and a function is slow or strict with lists."""
    element = program.survey.elements[elements[0]]
    if element.is_sparse:
        return program.expression(f"tf.cast(tf.SparseTensor(*$it), tf.{element.dtype})", it=given)
    is_one = element.dtype != "string" and not program.is_nested(elements)
    return program.expression("np.asarray($it)", it=given) if is_listed and is_one else given
