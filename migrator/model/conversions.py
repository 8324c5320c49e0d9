"""A change that is kept only if the runs which cover it agree."""

from collections.abc import Iterator

from msgspec import Struct

from migrator.model.decisions import Decision
from migrator.model.ids import file_of, join_id, name_in_file
from migrator.model.results import FileResult, Mode, Rung


class Conversion(Struct, frozen=True):
    """Of a test, or of code that tests share. Its alternative is to stay in graph mode."""

    id: str
    digest: str  # Of its own code.
    reach: str  # Of all the code that it can reach.
    is_bold: bool
    is_shared: bool
    users: frozenset[str]  # The tests that are its evidence. A test is its own only user.
    eager_users: frozenset[str]  # Those that depend on it, and that it is of no use without.

    @property
    def path(self) -> str:
        return file_of(self.id)

    @property
    def name(self) -> str:
        return name_in_file(self.id)

    @property
    def decision(self) -> Decision:
        return self.id, self.digest

    @property
    def as_bold(self) -> Decision:
        return self.id, self.reach


def conversions_of(path: str, file: FileResult) -> Iterator[Conversion]:
    eager = {join_id(path, t.name) for t in file.tests if t.converted or t.mode is Mode.EAGER}
    for test in file.tests:
        if test.converted:
            id, is_bold = join_id(path, test.name), test.rung is Rung.BOLD
            own = frozenset([id])
            yield Conversion(id, test.digest, test.reach, is_bold, False, own, own)
    for shared in file.shared:
        id, is_bold = join_id(path, shared.name), shared.rung is Rung.BOLD
        users = frozenset(join_id(path, user) for user in shared.users)
        yield Conversion(id, shared.digest, shared.reach, is_bold, True, users, users & eager)
