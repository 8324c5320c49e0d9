"""Holds what the records say against what the files hold now, which always counts for more."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from migrator.model.past import Past, Recollection
from migrator.model.states import FileState, State, Undo
from migrator.project.memory.code import code_digest, code_of
from migrator.project.memory.notes import ASKED, UNCLEAR
from migrator.project.memory.record_file import Record
from migrator.project.memory.undo import undone
from migrator.source.line_marks import marks_of, split_marks
from migrator.storage.writing import digest

_PAST_OF_WAITING = {ASKED: Past.ASKED, UNCLEAR: Past.UNCLEAR}


class Memory:
    """Paths are relative to `context`. `records` are by the folder that each is in.

    While a migration is unfinished, analysis is shown the tree as it was before, so that a file
    comes out the same whichever of its neighbours were written first.
    """

    def __init__(
        self,
        context: Path = Path(),
        records: Mapping[Path, Record] | None = None,
        scope: Iterable[str] = (),
        rules_off: frozenset[str] = frozenset(),
        redoes: str = "",
    ) -> None:
        """`scope` is what the run migrates. It does anew what the options `redoes` began."""
        self._context, self._scope = context, list(scope)
        self.records = dict(sorted((records or {}).items(), key=lambda each: -len(each[0].parts)))
        self.rules_off, self._redoes = rules_off, redoes
        self._states: dict[str, list[FileState]] = {}
        for folder, record in self.records.items():
            for name, state in record.code.items():
                self._states.setdefault(os.path.join(folder, name), []).append(state)
        self._recalled: dict[str, Recollection] = {}

    @cached_property
    def is_unfinished(self) -> bool:
        """Whether this run goes on with a migration that an earlier one began."""
        states = (state for each in self._states.values() for state in each)
        if not any(state.undo for state in states):
            return False
        return any(record.is_unfinished for record in self.records.values()) or any(
            state.state is State.TO_MIGRATE and not state.why
            for path in self._scope
            if (state := self.state(path))
        )

    @cached_property
    def fingerprint(self) -> str:
        """Of all that `recall` depends on, but for the file that it is asked about."""
        known = [(os.path.relpath(f, self._context), r.code) for f, r in self.records.items()]
        whole = [record.is_whole for record in self.records.values()]
        return digest(ascii((known, whole, self._has_reverted_file)).encode())

    def state(self, path: str) -> FileState | None:
        """Of several records, the one that knows the file as it is, or else the nearest."""
        states = self._states.get(self._place(path), [])
        if len(states) > 1:
            now = code_digest(code_of(path, self._read(path)))
            states = [each for each in states if now in (each.digest, each.original)] or states
        return states[0] if states else None

    def lists(self, folder: Path, inner: Path) -> bool:
        """Whether the record in `folder` names a file in the folder `inner`."""
        return any((folder / name).parent == inner for name in self.records[folder].code)

    def before(self, path: str, data: bytes) -> bytes:
        """What a file that holds `data` held when the unfinished migration began."""
        state = self.state(path) if self.is_unfinished else None
        found = (undone(undo, data) for undo in (state.undo if state else ()))
        return next((old for old in found if old is not None), data)

    def redoes(self, path: str) -> bool:
        """Whether the file is migrated again from what it held before."""
        return self._redone_by(path) is not None

    def was_absent(self, path: str) -> bool:
        """Whether it is a support module that the migration which is redone has made."""
        undo = self._redone_by(path)
        return undo is not None and undo.is_first

    def _redone_by(self, path: str) -> Undo | None:
        state = self.state(path) if self._redoes and self.is_unfinished else None
        if state is None or not state.undo:
            return None
        wanted = self._redoes, digest(self._read(path))
        return next((undo for undo in state.undo if (undo.options, undo.of) == wanted), None)

    def recall(self, path: str) -> Recollection:
        if path not in self._recalled:
            self._recalled[path] = self._recall(path)
        return self._recalled[path]

    def has_changed(self, path: str) -> bool:
        """Whether the file still holds what a migration changed in it."""
        state = self.state(path)
        if state is None or state.original in ("", state.digest):
            return False
        known = self.recall(path)
        return known.past in (Past.MIGRATED, Past.PARTLY) or (
            known.past is Past.OLD and not known.is_edited
        )

    def _recall(self, path: str) -> Recollection:
        state = self.state(path)
        if state is None:
            return Recollection(self._past_of_unlisted(path))
        undo = self._redone_by(path)
        if undo and undo.is_first:
            return Recollection(Past.WAITING, evidence=state.evidence)
        if state.state is State.LEFT_ALONE:
            return Recollection(Past.LEFT_ALONE, state.why)
        if not state.digest:
            return Recollection(_PAST_OF_WAITING.get(state.why, Past.WAITING))
        data = self._read(path)
        code = code_of(path, self.before(path, data) if undo else data)
        past, doubted = self._past_of_migrated(state, code)
        is_edited = code_digest(code) != state.digest
        return Recollection(past, "", state.evidence, doubted, is_edited)

    def _past_of_migrated(self, state: FileState, code: str) -> tuple[Past, frozenset[str]]:
        now, is_short = code_digest(code), not self.rules_off.issuperset(state.without)
        if now == state.original and (now != state.digest or self._has_reverted_file):
            return Past.OLD, frozenset()
        if now == state.digest:
            return Past.OLD if is_short else Past.MIGRATED, split_marks(state.doubted)
        present, removed = marks_of(code.split("\n")), split_marks(state.removed)
        doubted = present & (removed | split_marks(state.doubted))
        if state.added and present.isdisjoint(split_marks(state.added)):
            if removed and removed <= present:
                return Past.OLD, frozenset()
            if not doubted:  # Nothing is left of what was remembered.
                return (
                    Past.WAITING if state.state is State.TO_MIGRATE else Past.UNCLEAR,
                    frozenset(),
                )
        return Past.PARTLY if is_short else Past.MIGRATED, doubted

    def _past_of_unlisted(self, path: str) -> Past:
        place = Path(self._place(path))
        for folder, record in self.records.items():
            if record.is_whole and place.is_relative_to(folder):
                return Past.NEW
        # A run on one file lists the modules around it.
        is_missed = path.endswith(".py") and str(place.parent) in self._known_folders
        return Past.UNCLEAR if is_missed else Past.WAITING

    @cached_property
    def _known_folders(self) -> set[str]:
        return set(map(os.path.dirname, self._states))

    @cached_property
    def _has_reverted_file(self) -> bool:
        """Then a file that its migration did not change is taken to have gone back with it."""
        return any(
            state.original not in ("", state.digest)
            and state.original == code_digest(code_of(path, self._read(path)))
            for path in self._scope
            if (state := self.state(path))
        )

    def _place(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._context, path))

    def _read(self, path: str) -> bytes:
        try:
            return Path(self._place(path)).read_bytes()
        except OSError:
            return b""
