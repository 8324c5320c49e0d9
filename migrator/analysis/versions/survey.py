"""Adds up the evidence of many files."""

import re
import zlib
from posixpath import basename

from msgspec import Struct

from migrator.analysis.names.project import Project
from migrator.analysis.versions.evidence import Clues, Sign, evidence_of
from migrator.syntax.edits import HELPER_PREFIX

# A sample keeps the cost the same for a tree of any size.
_ENOUGH_IF_ALIKE = 10
_ENOUGH = 40
_PROOF, _HINT = 3, 1
_DEFINES_HELPER = re.compile(rf"(?m)^(?:def|class|from|import) [^\n]*\b{HELPER_PREFIX}")


class Survey(Struct):
    """The weight of the evidence for each version, and whether any of it is proof."""

    old: int = 0
    new: int = 0
    has_proof: bool = False
    needs_migration: bool = False  # Some file has an old name that a migration would rewrite.
    knows_of_2: bool = False

    def add(self, evidence: Clues) -> None:
        old = _weight(evidence, (Sign.OLD, Sign.LEFTOVER), Sign.OLD_HINT)
        new = _weight(evidence, (Sign.NEW, Sign.MIGRATED), Sign.NEW_HINT)
        self.old += old * (old >= new)
        self.new += new * (new > old)
        self.has_proof |= _PROOF in (old, new)
        self.needs_migration |= Sign.OLD in evidence.clues
        self.knows_of_2 |= Sign.COMPAT in evidence.clues


def survey(project: Project, folder: str = "") -> Survey:
    """Of the files below `folder`, which is empty or ends with a slash.

    Any edit can change the weights, so the cache is given what is concluded from them.
    """
    return project.remember(("survey", folder), lambda: _take(project, folder))


def _take(project: Project, folder: str) -> Survey:
    total, voters = Survey(), 0
    paths = (path for path in project.paths if path.startswith(folder))
    for path in sorted(paths, key=lambda path: (zlib.crc32(ascii(path).encode()), path)):
        evidence = _evidence_in(project, path)
        total.add(evidence)
        voters += bool(evidence.clues.keys() - {Sign.COMPAT})
        is_alike = not total.old or (total.needs_migration and not total.new)
        if voters >= (_ENOUGH_IF_ALIKE if is_alike and total.has_proof else _ENOUGH):
            break
    return total


def was_migrated(project: Project) -> bool:
    """Whether an earlier migration left its record or one of its helpers."""
    return project.overall(_has_traces)


def _has_traces(project: Project) -> bool:
    if any(basename(path) == ".migrator.json" for path in project.all_paths):
        return True
    texts = map(project.text, project.paths)
    return any(HELPER_PREFIX in text and _DEFINES_HELPER.search(text) for text in texts)


def _evidence_in(project: Project, path: str) -> Clues:
    def read() -> Clues:
        module = project.module(path) if "tensorflow" in project.text(path) else None
        return evidence_of(module) if module else Clues()

    return project.remember(("evidence", path), read)


def _weight(evidence: Clues, proofs: tuple[Sign, ...], hint: Sign) -> int:
    return _PROOF if evidence.first(*proofs) else _HINT * (hint in evidence.clues)
