"""Keeps what `--verify` found open: until its code is mended or skipped, or its tests pass."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from migrator.model.results import Finding
from migrator.project.input.source import Input
from migrator.project.memory.code import code_of
from migrator.project.memory.statements import Statements
from migrator.project.model import Outcome
from migrator.project.output.ledger import States

if TYPE_CHECKING:
    from migrator.verify.model import VerifyResult

_EARLIER = " (An earlier --verify found this. If it is mended elsewhere, run that again.)"


class ShownByTests:
    def __init__(self, source: Input, outcomes: Mapping[str, Outcome]) -> None:
        self._source, self._outcomes, self._kept = source, outcomes, source.staying

    def still_open(
        self,
        stored: States,
        verification: "VerifyResult | None",
        *,
        ran_all: bool,
    ) -> list[tuple[str, Finding]]:
        """With their files, at the original's lines."""
        results = verification.tests if verification else []
        ran = {test.id for test in results}
        failing = {test.id for test in results if test.new_outcome != "passed"}
        found = []
        for path, state in stored.items():
            earlier = [
                each
                for each in state.findings
                if (tests := set(each.finding.tests))
                if tests & failing or (tests - ran and not (verification and ran_all))
            ]
            if earlier and path in self._outcomes:
                original, final = self._versions(path)
                left = final.carried_to(original, final.still_open(earlier))
                # In place, this run may be about to rewrite the statement.
                for finding in left or ([] if path in self._kept else original.still_open(earlier)):
                    message = finding.message.removesuffix(_EARLIER) + _EARLIER
                    found.append((path, replace(finding, message=message)))
        return found

    def noted_in(self, states: States, found: Iterable[tuple[str, Finding]]) -> States:
        """Of two findings on one line, the later stands."""
        by_path: dict[str, dict[tuple[int | None, int], Finding]] = defaultdict(dict)
        for path, finding in found:
            by_path[path][finding.cell, finding.line] = finding
        noted = {}
        for path, state in states.items():
            findings = [each for each in state.findings if not each.finding.tests]
            if path in by_path:
                original, final = self._versions(path)
                findings += map(final.tied, original.carried_to(final, by_path[path].values()))
            noted[path] = replace(state, findings=tuple(findings))
        return noted

    def _versions(self, path: str) -> tuple[Statements, Statements]:
        outcome = self._outcomes[path]
        original = b"" if outcome.is_new else self._source.original(path)
        final = self._kept[path].read_bytes() if path in self._kept else outcome.output or original
        return Statements(path, code_of(path, original)), Statements(path, code_of(path, final))
