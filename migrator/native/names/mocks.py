"""A name that a test replaces with a mock has to stay, or `assert_not_called` could not fail."""

import ast
import re
from collections.abc import Iterable

from migrator.native.program import Program

_PATCH = re.compile(r"\b(?:patch(?:\.object)?|setattr|Set)\(([^()]{0,300})")


def mocked_names(program: Program, texts: Iterable[str]) -> set[str]:
    """By their last words, since a mock's target can be spelled in many ways."""
    targets = (found for text in texts for found in _PATCH.findall(text))
    words = {word for each in targets for word in re.findall(r"(\w+)['\"]", each)}
    names = {program.name(node) for node in program.nodes(ast.expr)} - {""}
    return {name for name in names if not words.isdisjoint(name.split(".")[-2:])}
