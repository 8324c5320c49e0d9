"""The changes of a file, each with a lasting id and with how much it needs a reader."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from migrator.model.results import FileResult, Rung
from migrator.project.rule_names import NATIVE, RuleInfo
from migrator.report.html.comparison import Pane, Passage, rewrites
from migrator.report.html.coverage import FileCoverage
from migrator.report.html.hand_edits import BY_HAND
from migrator.report.html.units import Unit, unit_at

_MESSAGES = "updated-message"
_NO_DOUBT = ("kept", NATIVE.name)  # Their findings say nothing against the change at their line.
_IMPORT_OR_BLANK = re.compile(r"import |from |$")
_DEFINITION = re.compile(r"^(def|class) ", re.MULTILINE)


class ChangeReader:
    """Reads the files of one report in turn, since a helper needs reading only in the first."""

    def __init__(self, rules: Mapping[str, RuleInfo], *, has_verdicts: bool) -> None:
        self._mechanical = {name for name, rule in rules.items() if rule.mechanical}
        self._eager = {name for name, rule in rules.items() if rule.eager}
        self._has_verdicts = has_verdicts
        self._helpers: set[str] = set()

    def changes(
        self,
        file: FileResult,
        old: Pane,
        new: Pane,
        units: list[Unit],
        coverage: FileCoverage,
        *,
        is_verified: bool,
    ) -> list[dict[str, Any]]:
        """`is_verified` is the evidence for what lies in none of the `units`."""
        placed = [unit for unit in units if unit.lines]
        numbers = {unit: number for number, unit in enumerate(units)}
        found = [(each, _unit_of(each, placed)) for each in rewrites(file, old, new, self._eager)]
        conversions: dict[Unit | None, set[str]] = defaultdict(set)
        for rewrite, unit in found:
            conversions[unit] |= rewrite.rules & self._eager
        seen: Counter[int] = Counter()
        doubted = {
            old.line(each.line, each.cell) - 1
            for each in file.findings
            if each.rule not in _NO_DOUBT
        }
        is_verified = (is_verified or coverage.is_in_a_script) and not coverage.is_disputed
        changes = []
        for rewrite, unit in found:
            blocks = [
                (block.old.start, len(block.old), new.lines[block.new.start : block.new.stop])
                for block in rewrite.blocks
            ]
            texts = [(old.lines[start : start + count], added) for start, count, added in blocks]
            checksum = zlib.crc32(ascii((unit and unit.name, texts)).encode())
            seen[checksum] += 1
            is_mechanical = self._is_mechanical(rewrite, old, new)
            has_evidence = (unit.is_verified if unit else is_verified) and all(
                doubted.isdisjoint(block.old) and coverage.has_run(index + 1 for index in block.new)
                for block in rewrite.blocks
            )
            changes.append(
                {
                    "id": f"{checksum:08x}-{seen[checksum]}",
                    "blocks": blocks,
                    "rules": sorted(rewrite.rules),
                    # One rule's edit makes no sense without the others of the same conversion.
                    "with": sorted(conversions[unit]) if rewrite.rules & self._eager else [],
                    "unit": unit and numbers[unit],
                    "mechanical": is_mechanical,
                    "kind": self._kind(rewrite, unit, is_mechanical, has_evidence),
                }
            )
        return changes

    def _kind(
        self, rewrite: Passage, unit: Unit | None, is_mechanical: bool, has_evidence: bool
    ) -> str:
        if BY_HAND in rewrite.rules:
            return "edited"
        if NATIVE.name in rewrite.rules and has_evidence:
            return "native"
        if unit and unit.rung is Rung.BOLD:
            return "bold"
        if _MESSAGES in rewrite.rules:
            return "message"
        if is_mechanical and (has_evidence or not self._has_verdicts):
            return "mechanical"
        return "verified" if has_evidence else "unverified"

    def _is_mechanical(self, rewrite: Passage, old: Pane, new: Pane) -> bool:
        if not rewrite.rules or BY_HAND in rewrite.rules:
            return False
        if rewrite.rules <= self._mechanical:
            return True
        if any(old.lines[index].strip() for block in rewrite.blocks for index in block.old):
            return False
        added = (new.lines[index] for block in rewrite.blocks for index in block.new)
        code = "\n".join(line.strip() for line in added if not _IMPORT_OR_BLANK.match(line))
        is_known = not code or code in self._helpers
        if _DEFINITION.search(code):
            self._helpers.add(code)
        return is_known


def _unit_of(rewrite: Passage, placed: list[Unit]) -> Unit | None:
    """Of several that it touches, the one that most needs a reader."""
    first, last = rewrite.blocks[0].old.start + 1, rewrite.blocks[-1].old.stop
    lines = range(first, last + 1) or (first, last)  # An insertion lies between two lines.
    touched = filter(None, (unit_at(placed, line) for line in lines))
    return min(touched, key=lambda u: (u.rung is not Rung.BOLD, u.is_verified), default=None)
