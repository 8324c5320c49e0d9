"""Adds up the evidence of many files."""

import re
import zlib

from msgspec import Struct

from migrator.analysis.names.project import Project
from migrator.analysis.versions.evidence import Clue, Clues, Sign, evidence_of
from migrator.model.support import HELPER_PREFIX, is_support_module

# A sample keeps the cost the same for a tree of any size.
_ENOUGH_IF_ALIKE = 10
_ENOUGH = 40
_PROOF, _HINT = 3, 1
_ENABLES_EAGER = "enable_eager_execution"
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
        new = _weight(evidence, (Sign.NEW, Sign.MIGRATED), Sign.NEW_HINT, Sign.EAGER_STYLE)
        self.old += old * (old >= new)
        self.new += new * (new > old)
        self.has_proof |= _PROOF in (old, new)
        self.needs_migration |= Sign.OLD in evidence.clues
        self.knows_of_2 |= Sign.COMPAT in evidence.clues


def survey(project: Project, folder: str = "", as_before: bool = False) -> Survey:
    """Of the files below `folder`, which is empty or ends with a slash.

    With `as_before`, a file that was migrated counts with what it showed until then.
    """
    return project.remember(
        ("survey", folder, as_before), lambda: _take(project, folder, as_before)
    )


def _take(project: Project, folder: str, as_before: bool) -> Survey:
    total, voters = Survey(), 0
    paths = (
        path for path in project.paths if path.startswith(folder) and not is_support_module(path)
    )
    for path in sorted(paths, key=lambda path: (zlib.crc32(ascii(path).encode()), path)):
        signs = project.recall(path).evidence if as_before else ()
        evidence = _remembered(signs) if signs else _evidence_in(project, path)
        if Sign.EAGER_STYLE in evidence.clues and project.overall(turns_eager_on):
            evidence = evidence.without(Sign.EAGER_STYLE)
        total.add(evidence)
        voters += bool(evidence.clues.keys() - {Sign.COMPAT})
        is_alike = not total.old or (total.needs_migration and not total.new)
        if voters >= (_ENOUGH_IF_ALIKE if is_alike and total.has_proof else _ENOUGH):
            break
    return total


def turns_eager_on(project: Project) -> bool:
    """Whether a file does so by the name that only TensorFlow 1 had."""
    paths = (path for path in project.paths if project.mentions(path, _ENABLES_EAGER))
    modules = filter(None, map(project.module, paths))
    dotted = f"tensorflow.{_ENABLES_EAGER}"
    return any(each.dotted == dotted for module in modules for each in module.references)


def has_unrecorded_helpers(project: Project) -> bool:
    """Whether a migration has been here that left no record of the files that it changed."""
    return project.overall(_has_unrecorded_helpers)


def _has_unrecorded_helpers(project: Project) -> bool:
    texts = ((path, project.saved(path)) for path in project.paths if not is_support_module(path))
    found = (path for path, text in texts if HELPER_PREFIX in text and _DEFINES_HELPER.search(text))
    return any(not project.recall(path).evidence for path in found)


def signs_of(evidence: Clues) -> tuple[str, ...]:
    """As the record stores them. Never empty, since that stands for a file that was not old."""
    return tuple(sorted(sign.name.lower() for sign in evidence.clues)) or ("none",)


def _remembered(signs: tuple[str, ...]) -> Clues:
    return Clues({sign: Clue("", 1) for sign in Sign if sign.name.lower() in signs})


def _evidence_in(project: Project, path: str) -> Clues:
    def read() -> Clues:
        text = project.text(path)
        module = project.module(path) if "tensorflow" in text or "keras" in text else None
        return evidence_of(module) if module else Clues()

    return project.remember(("evidence", path), read)


def _weight(evidence: Clues, proofs: tuple[Sign, ...], *hints: Sign) -> int:
    return _PROOF if evidence.first(*proofs) else _HINT * bool(evidence.first(*hints))
