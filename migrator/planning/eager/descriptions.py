"""Finds where a test asks an iterator's next element only for its shapes and dtypes."""

import ast

from migrator.planning.eager.steps import Program

_OF_A_SPEC = ("shape", "dtype")


def find_descriptions(program: Program, read: ast.Call) -> list[ast.Name]:
    """The uses of `name = read` that `element_spec` can answer, so that no element is taken."""
    name = program.target_of(read)
    uses = program.uses.get(name, []) if name else []
    found = [use for use in uses if program.binding_of(use) and _is_described(program, use)]
    return found if len(found) < len(uses) else []


def _is_described(program: Program, node: ast.AST) -> bool:
    match user := program.module.parent(node):
        case ast.Attribute(attr=member):
            return member in _OF_A_SPEC
        case ast.Subscript(whole) if whole is node:
            return _is_described(program, user)
        case ast.Call(ast.Attribute(attr="flatten"), [_]):
            return _is_described(program, user)
        case ast.comprehension(ast.Name() as item, whole) if whole is node:
            return all(_is_described(program, use) for use in program.uses.get(item, []))
    return False
