"""Names the `tf.TensorSpec` that each placeholder leaves behind, which then tells its shape."""

import ast

from migrator.native.flow.marking import PLACEHOLDERS
from migrator.native.flow.references import key_of
from migrator.native.program import Program
from migrator.native.tree.names import scope_of

INPUTS = (*PLACEHOLDERS, "placeholder_with_default")


def read_shapes_from_specs(program: Program) -> None:
    """Where the shape of a placeholder sizes a variable, that need not wait for a first call."""
    for statement in program.nodes(ast.Assign):
        call, key = statement.value, key_of(program, statement.targets[0])
        if key and isinstance(call, ast.Call) and program.name(call.func) in INPUTS:
            for node in program.nodes(ast.Attribute, scope_of(program, statement)):
                is_own = (
                    node.attr in ("shape", "get_shape")
                    and key_of(program, node.value) == key
                    and program.note(node.value).elements == program.note(call).elements != []
                )
                whole = program.parent(node) if node.attr == "get_shape" else node
                if is_own and whole:
                    program.rewrite_as_plain(whole, f"{spec_of(program, statement)}.shape")


def spec_of(program: Program, statement: ast.Assign) -> str:
    if statement not in program.specs:
        word = key_of(program, statement.targets[0]).removeprefix("self.").rstrip("_")
        program.specs[statement] = program.fresh_target(f"{word}_spec", statement)
    return program.specs[statement]
