"""A class together with its ancestors, across files."""

from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, field

from migrator.analysis.calls.summary import ClassSummary, Summary


class Definition(NamedTuple):
    path: str
    name: str


class Lineage(Struct, dict=True):
    """A class and its ancestors in the project, nearest first, and the bases beyond those."""

    classes: list[tuple[str, ClassSummary]] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)

    @cached_property
    def methods(self) -> dict[str, list[tuple[str, Summary]]]:
        """Every definition of each member, nearest first."""
        found: dict[str, list[tuple[str, Summary]]] = {}
        for path, cls in self.classes:
            for name, member in cls.members.items():
                found.setdefault(name, []).append((path, member))
        return found

    def members(self, name: str) -> list[tuple[str, Summary]]:
        return list(self.methods.get(name, ()))

    def assigns(self, name: str) -> bool:
        """Whether some method sets `self.<name>`."""
        return name in self._assigned

    @cached_property
    def _assigned(self) -> set[str]:
        members = (member for _, cls in self.classes for member in cls.members.values())
        return {name for member in members for name in member.assigned}

    @property
    def own(self) -> ClassSummary:
        return self.classes[0][1]
