"""`tf.nest` in the place of the private module, of which it has the very same functions."""

import ast
from collections.abc import Container

from migrator.knowledge import store
from migrator.native.program import Program
from migrator.native.tree.forest import File

_PRIVATE = "python.util.nest"


def to_the_public_nest(program: Program, spared: Container[str] = ()) -> set[str]:
    done = set()
    for statement in () if _PRIVATE in spared else program.nodes(ast.Assign):
        match statement:
            case ast.Assign([ast.Name(name)], value) if program.name(value) == _PRIVATE:
                if _has_only_public_uses(program, program.file_of(statement), name):
                    program.rewrite(value, "tf.nest")
                    _join_branches(program, program.parent(statement))
                    done.add(_PRIVATE)
    return done


def _has_only_public_uses(program: Program, file: File, name: str) -> bool:
    names = (each for each in program.nodes(ast.Name, file.tree) if each.id == name)
    uses = (program.parent(each) for each in names if isinstance(each.ctx, ast.Load))
    are_public = all(f"nest.{getattr(each, 'attr', '')}" in store.v2() for each in uses)
    return are_public and not _is_used_by_others(program, file, name)


def _is_used_by_others(program: Program, file: File, name: str) -> bool:
    stem = file.path.rpartition("/")[2].removesuffix(".py")
    references = (program.dotted.get(each, "") for each in program.nodes(ast.expr))
    is_named = any(f".{stem}.{name}." in f".{each}." for each in references)
    return is_named or name in program.taken_elsewhere[file.path]


def _join_branches(program: Program, choice: ast.AST | None) -> None:
    """Where the other one was for TensorFlow 2 already."""
    if isinstance(choice, ast.If) and "version" in program.text(choice.test).lower():
        first, second = (list(map(ast.dump, each)) for each in (choice.body, choice.orelse))
        if first == second:
            program.unwrap(choice)
