"""Migrates a source again and again, each time only the files whose options have changed."""

from msgspec.structs import replace

from migrator.model.decisions import Decisions
from migrator.model.options import Options
from migrator.project.input.source import Input
from migrator.project.model import Outcome
from migrator.project.run.shared_fixtures import with_shared_fixtures
from migrator.project.run.whole_tree import migrate_code, with_the_rest
from migrator.report.progress import progress
from migrator.workflow.try_conversions.evidence import Outcomes


class Rounds:
    def __init__(self, source: Input, jobs: int | None) -> None:
        self._source, self._jobs = source, jobs
        self._done: dict[tuple[str, Options], Outcome] = {}
        self._paths: list[str] = []
        self._without_tests: set[str] = set()

    def migrate(self, options: Options, fixed: Outcomes | None = None) -> Outcomes:
        """`fixed` outcomes stand in for those of their files."""
        code = with_shared_fixtures(
            self._source, options, lambda told, _: self._code(told) | (fixed or {})
        )
        return with_the_rest(self._source, options, code)

    def _code(self, options: Options) -> Outcomes:
        by_file = options.decided.by_file()

        def key(path: str) -> tuple[str, Options]:
            own = by_file.get(path, Decisions())
            if path not in self._without_tests and options.decided.tries_bold_in(path):
                own = replace(own, try_bold=True, bold=frozenset())  # No evidence is asked for.
            return path, replace(options, decided=own)

        missing = {path for path in self._paths if key(path) not in self._done}
        if missing or not self._paths:
            with progress("Migrating") as update:
                found = migrate_code(self._source, options, self._jobs, update, missing or None)
            self._paths = self._paths or list(found)
            self._without_tests.update(p for p, each in found.items() if not each.result.tests)
            self._done |= {key(path): outcome for path, outcome in found.items()}
        return {path: self._done[key(path)] for path in self._paths}
