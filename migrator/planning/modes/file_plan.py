"""What `--eager` converts in a file, and why it leaves the rest."""

from typing import TYPE_CHECKING

from msgspec import Struct, field

from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case, Test
from migrator.model.fixtures import FixtureUse
from migrator.model.results import Mode
from migrator.planning.causes import Obstacle
from migrator.planning.modes.defaults import Choice

if TYPE_CHECKING:
    from migrator.planning.eager.conversion import Conversion
    from migrator.planning.modes.shared import Shared


class FilePlan(Struct):
    converted: "dict[Test, Conversion]" = field(default_factory=dict)
    refused: dict[Test, Obstacle] = field(default_factory=dict)
    shared: "list[Shared]" = field(default_factory=list)
    bold: "set[Test | Shared]" = field(default_factory=set)
    hoped_uses: list[FixtureUse] = field(default_factory=list)  # If every conversion had run.

    @property
    def freed(self) -> set[Case]:
        """The classes that need no pin in their `setUp` any more."""
        return {case for each in self.shared for case in each.cases}

    @property
    def set_up_again(self) -> set[Case]:
        """The freed classes whose pinned tests need `setUp` to run in their graph."""
        return {case for each in self.shared if each.builds_in_set_up for case in each.cases}

    def sets_up_again(self, function: Function) -> bool:
        shared = (each for each in self.shared if each.builds_in_set_up)
        return any(test.node is function for each in shared for test in each.users)

    def choice(self, test: Test, default: Choice) -> Choice:
        if test in self.converted:
            return Choice("it was converted", conversion=self.converted[test])
        if default.mode is Mode.EAGER:
            return default
        lost_its_pin = any(each.cases and test in each.users for each in self.shared)
        return Choice(self.refused.get(test, default.why), default.decorate or lost_its_pin)
