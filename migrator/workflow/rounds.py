"""Migrates a source again and again, each time only the files whose options have changed."""

from msgspec.structs import replace

from migrator.model import Options
from migrator.project.model import Outcome
from migrator.project.outcomes import migrate_code, with_the_rest
from migrator.project.source import Input
from migrator.report.progress import progress
from migrator.workflow.evidence import Outcomes, file_of


class Rounds:
    def __init__(self, source: Input, jobs: int | None) -> None:
        self._source, self._jobs = source, jobs
        self._done: dict[tuple[str, Options], Outcome] = {}
        self._paths: list[str] = []
        self._without_tests: set[str] = set()

    def migrate(self, options: Options, fixed: Outcomes | None = None) -> Outcomes:
        """`fixed` outcomes stand in for those of their files."""
        by_file = _by_file(options)
        bare = _without_rulings(options)

        def key(path: str) -> tuple[str, Options]:
            own = by_file.get(path, bare)
            if path in self._without_tests:
                own = replace(own, try_bold=False)
            return path, own

        missing = {path for path in self._paths if key(path) not in self._done}
        if missing or not self._paths:
            with progress("Migrating") as update:
                found = migrate_code(self._source, options, self._jobs, update, missing or None)
            self._paths = self._paths or list(found)
            self._without_tests.update(p for p, each in found.items() if not each.result.tests)
            self._done |= {key(path): outcome for path, outcome in found.items()}
        migrated = {path: self._done[key(path)] for path in self._paths}
        return with_the_rest(self._source, options, migrated | (fixed or {}))


def _without_rulings(options: Options) -> Options:
    return replace(options, held_back=frozenset(), bold=frozenset(), messages=frozenset())


def _by_file(options: Options) -> dict[str, Options]:
    """For each file that a ruling names, the options as far as they concern it."""
    found: dict[str, Options] = {}
    bare = _without_rulings(options)
    for name in ("held_back", "bold", "messages"):
        for ruling in getattr(options, name):
            own = found.get(path := file_of(ruling[0]), bare)
            found[path] = replace(own, **{name: getattr(own, name) | {ruling}})
    return found
