"""Names the helpers of `tables/old_behavior` in an edit."""

import re
from functools import cache

from migrator.runtime.old_behavior import source_of
from migrator.source.edits import HELPER_PREFIX, Helper, Part, Symbol


@cache
def old_behavior(name: str) -> Helper:
    code, modules, helpers = source_of(name)
    needed: dict[str, Part] = {alias: Symbol(module) for alias, module in modules.items()}
    needed |= {HELPER_PREFIX + other: old_behavior(other) for other in helpers}
    pieces = re.split(rf"\b({'|'.join(needed)})(?=[.(])", code) if needed else [code]
    return Helper(HELPER_PREFIX + name, [needed.get(piece, piece) for piece in pieces])


def example_of(name: str) -> str:
    """The helper as it stands in a file that has the customary imports."""
    return source_of(name)[0]
