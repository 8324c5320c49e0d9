"""Names a definition of `migrator.runtime` in an edit, which then brings it along."""

import re
from functools import cache

from migrator.knowledge.overrides.estimator import BRIDGE, EXTRAS
from migrator.model.support import HELPER_PREFIX
from migrator.runtime.definitions import definition
from migrator.source.edits import Helper, Part, Symbol


@cache
def helper(name: str) -> Helper:
    found, name = definition(name), name.lstrip("_")
    needed: dict[str, Part] = {alias: Symbol(module) for alias, module in found.modules.items()}
    needed |= {HELPER_PREFIX + other: helper(other) for other in found.others}
    # A module is only ever named for one of its attributes.
    words = [word + (r"(?=\.\w)" if word in found.modules else r"\b") for word in needed]
    pieces = (
        re.split(rf"(?<![\w.\x22])({'|'.join(words)})(?!\.contrib)", found.code) if words else []
    )
    code = [needed.get(piece, piece) for piece in pieces] or [found.code]
    return Helper(HELPER_PREFIX + name, code, "estimator" * (f"_{name}" in (BRIDGE, EXTRAS)))


def example_of(name: str) -> str:
    """Holds the helper's place in a rule's example. Reading it would slow every start."""
    return f"<helper {name}>"


def written_out(example: str) -> str:
    """With each helper as it stands in a file that has the customary imports."""
    return re.sub(r"<helper (\w+)>", lambda found: definition(found[1]).code, example)
