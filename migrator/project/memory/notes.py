"""What is noted of one file once a run has been over it."""

from msgspec import Struct
from msgspec.structs import replace

from migrator.model.past import Past, Recollection
from migrator.model.states import FileState, State
from migrator.project.memory.code import code_digest
from migrator.source.line_marks import join_marks, marks_of, split_marks

ASKED = "version"
UNCLEAR = "unclear"
# A few are enough to know the file again.
_ADDED_LINES_NOTED = 16


class Visit(Struct, frozen=True):
    """One run's dealings with one file."""

    stored: FileState | None
    known: Recollection
    judged: Recollection
    before: str  # Code, as `code_of` gives it.
    after: str
    rules_off: frozenset[str]


def state_after(visit: Visit) -> FileState:
    """Without its findings."""
    digest, past = code_digest(visit.after), visit.judged.past
    if past is Past.ASKED:
        return FileState(State.TO_MIGRATE, ASKED)
    if past is Past.LEFT_ALONE:
        return FileState(State.LEFT_ALONE, visit.judged.why, digest)
    stored = visit.stored
    goes_on = visit.known.past in (Past.MIGRATED, Past.PARTLY) or (
        visit.known.past is Past.OLD and not visit.known.is_edited
    )
    if stored is None or not goes_on:
        original = code_digest(visit.before) if past is Past.OLD else ""
        without = tuple(sorted(visit.rules_off))
        stored = FileState(
            State.MIGRATED, original=original, evidence=visit.judged.evidence, without=without
        )
    elif visit.before == visit.after and not (visit.judged.is_stated and visit.known.doubted):
        return replace(stored, state=State.MIGRATED, without=_still_off(stored, visit))
    old, new = ({line.strip() for line in c.split("\n")} for c in (visit.before, visit.after))
    gone, came = marks_of(old - new), marks_of(new - old)
    removed = split_marks(stored.removed) | (gone if past is Past.OLD else frozenset())
    settled = visit.known.doubted if visit.judged.is_stated else frozenset()
    added = sorted(came - gone)[:_ADDED_LINES_NOTED]
    return replace(
        stored,
        state=State.MIGRATED,
        digest=digest,
        removed=join_marks(removed - came - settled),
        added=join_marks(split_marks(stored.added).union(added)),
        without=_still_off(stored, visit),
    )


def _still_off(stored: FileState, visit: Visit) -> tuple[str, ...]:
    return tuple(rule for rule in stored.without if rule in visit.rules_off)


def unexamined(stored: FileState | None, known: Recollection, why: str = "") -> FileState | None:
    """For a file that was excluded, or could not be read. Only one that waited goes on waiting."""
    if known.past is Past.WAITING:
        return FileState(State.TO_MIGRATE, why)
    return FileState(State.TO_MIGRATE, UNCLEAR) if known.past is Past.UNCLEAR else stored
