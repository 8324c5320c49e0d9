"""What to migrate, and how far."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from migrator.model.decisions import Decisions


class Options(Struct, frozen=True):
    eager: bool = False
    only: frozenset[str] = frozenset()
    skip: frozenset[str] = frozenset()
    written_for: str | None = None  # "tf1" or "tf2", where the code's evidence does not say.
    python: str | None = None  # "2" or "3", likewise.
    inline_helpers: bool = False
    lists_graph_functions: bool = False  # It takes reading the library, so only for a report.
    # The name of the folder that is migrated. None where no support module can be written.
    tree: str | None = None
    decided: Decisions = Decisions()  # Not asked for by the user, but found by runs.

    def applies(self, rule: str) -> bool:
        return rule not in self.skip and (not self.only or rule in self.only)

    def deciding(self, **decisions: Any) -> "Options":
        return replace(self, decided=replace(self.decided, **decisions))
