"""What running the tests has decided, and what is still on trial."""

from collections import defaultdict
from typing import Any, NamedTuple

from msgspec import Struct

from migrator.model.fixtures import Fate
from migrator.model.ids import file_of

# The id of a conversion, and a digest of the code that the decision holds for.
Decision = tuple[str, str]


class NewMessage(NamedTuple):
    """A pattern for an error that TensorFlow has reworded, and the string that it replaces."""

    place: str  # `path::Class::function`.
    old: str
    number: int  # How many strings there have that text before it.
    new: str


class Decisions(Struct, frozen=True):
    """The state of the search over conversions. Each entry starts with an id."""

    held_back: frozenset[Decision] = frozenset()  # Left in graph mode.
    bold: frozenset[Decision] = frozenset()  # Needed a run, and were found equivalent.
    messages: frozenset[NewMessage] = frozenset()
    # What a file is told of a fixture that other files define or use.
    fates: frozenset[tuple[str, Fate]] = frozenset()
    try_bold: bool = False  # Write every conversion that is not held back, to test it.
    untested: frozenset[str] = frozenset()  # Files that no test of this `--verify` can run.

    def tries_bold_in(self, path: str) -> bool:
        return self.try_bold and path not in self.untested

    def under(self, prefix: str) -> "Decisions":
        """With paths from a folder further up."""
        return Decisions(
            frozenset((prefix + id, digest) for id, digest in self.held_back),
            frozenset((prefix + id, reach) for id, reach in self.bold),
            frozenset(each._replace(place=prefix + each.place) for each in self.messages),
            self.fates,
            self.try_bold,
            frozenset(prefix + path for path in self.untested),
        )

    def by_file(self) -> dict[str, "Decisions"]:
        """The entries that concern each file, so that one on another does not redo it."""
        found: dict[str, dict[str, set[Any]]] = defaultdict(lambda: defaultdict(set))
        for kind in ("held_back", "bold", "messages", "fates"):
            for entry in getattr(self, kind):
                found[file_of(entry[0])][kind].add(entry)
        frozen: dict[str, dict[str, Any]] = {
            path: {kind: frozenset(entries) for kind, entries in kinds.items()}
            for path, kinds in found.items()
        }
        return {path: Decisions(**kinds) for path, kinds in frozen.items()}
