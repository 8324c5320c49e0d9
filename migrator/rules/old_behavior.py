"""Names the helpers of `tables/old_behavior` in an edit."""

import re

from migrator.syntax.edits import HELPER_PREFIX, Helper, Part, Symbol
from migrator.tables.old_behavior import source_of


def old_behavior(name: str) -> Helper:
    code, modules = source_of(name)
    pieces = re.split(rf"\b({'|'.join(modules)})(?=\.)", code) if modules else [code]
    parts: list[Part] = [Symbol(modules[piece]) if piece in modules else piece for piece in pieces]
    return Helper(HELPER_PREFIX + name, parts)


def example_of(name: str) -> str:
    """The helper as it stands in a file that has the customary imports."""
    return source_of(name)[0]
