"""A name that a test replaces with a mock has to stay, or `assert_not_called` could not fail."""

import ast

from migrator.analysis.names.patches import patched_words
from migrator.analysis.names.project import Project
from migrator.model.support import is_support_module
from migrator.native.program import Program

_OF_EVERY_NAME = ("tf", "tensorflow", "compat", "v1")


def mocked_words(project: Project) -> set[str]:
    paths = (path for path in project.paths if not is_support_module(path))
    modules = filter(None, map(project.module, paths))
    return {word for module in modules for word in patched_words(module)} - {""}


def mocked_names(program: Program, words: set[str]) -> set[str]:
    """By any of their words, since a mock's target can be spelled in many ways."""
    names = {program.name(node) for node in program.nodes(ast.expr)} - {""}
    return {name for name in names if not words.isdisjoint(_words_of(name))}


def _words_of(name: str) -> list[str]:
    return [*_OF_EVERY_NAME, *name.removeprefix("python.").split(".")]


def refuse_mocked_names(program: Program, words: set[str]) -> None:
    mocked = mocked_names(program, words)
    for node in program.nodes(ast.expr) if mocked else ():
        if (name := program.name(node)) in mocked:
            program.decline(
                node,
                f"a test mocks `{name}`, and would not notice its replacement; change the test",
            )
