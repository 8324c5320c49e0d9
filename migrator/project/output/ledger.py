"""Puts the states of a run's files into a record: before the first write, and after the last."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from migrator.model.past import Past
from migrator.model.states import FileState, State, Undo
from migrator.model.support import RECORD_NAME, is_support_module
from migrator.project.input.source import Input, read_module
from migrator.project.memory.notes import UNCLEAR, unexamined
from migrator.project.memory.record_file import Record, Rulings, load_record, save_record
from migrator.project.memory.undo import undo_for, undone
from migrator.project.model import Kind, Outcome

States = dict[str, FileState]  # By the paths of a source's entries.
_CODE = (".py", ".pyw", ".ipynb")


def states_of(source: Input, outcomes: Mapping[str, Outcome]) -> States:
    states, memory = {}, source.memory
    for entry in source.entries:
        outcome, path = outcomes.get(entry.path), source.prefix + entry.path
        state = outcome.state if outcome else None
        is_code = entry.kind in (Kind.PYTHON, Kind.NOTEBOOK) or (
            entry.is_excluded and entry.kind is Kind.OTHER and entry.path.endswith(_CODE)
        )
        if state is None and is_code and not is_support_module(path):
            why = outcome.result.findings[0].rule if outcome and outcome.result.findings else ""
            state = unexamined(memory.state(path), memory.recall(path), why)
        if state is not None:
            states[entry.path] = replace(state, undo=())
    return states


class Ledger:
    """The record of a run in place. `key` stands for the run's options."""

    def __init__(
        self, source: Input, outcomes: Mapping[str, Outcome], states: States, key: str
    ) -> None:
        self._source, self._memory = source, source.memory
        self._outcomes, self._states, self._key = outcomes, states, key
        self._root = source.root.resolve()
        self._folder = self._root if source.is_tree else self._home_of_file()
        self._writes = any(outcome.is_pending for outcome in outcomes.values())
        self._is_needed = self._writes or self._has_news()
        self._undos: dict[str, tuple[Undo, ...]] = {}

    @property
    def path(self) -> Path:
        is_own = self._folder == self._root
        return (self._source.root if is_own else self._folder) / RECORD_NAME

    def begin(self, rulings: Rulings) -> None:
        """Whenever the run ends after this, the next one knows each file, written or not."""
        own = self._source.root / RECORD_NAME
        record = load_record(own)
        record.rulings = record.rulings.updated(rulings)
        if own != self.path or not self._is_needed:
            save_record(own, record)
        if not self._is_needed:
            return
        self._undos = {path: self._undos_of(path) for path in self._states | self._others()}
        states = {path: self._unwritten(path) for path in self._undos}
        self._save(record if own == self.path else load_record(self.path), states, True)
        self._absorb_records_below()

    def finish(self) -> None:
        """Call it once all is written."""
        if not self._is_needed:
            return
        states, is_alone = self._states, not self._source.is_tree
        if is_alone or self._leaves_out_tensorflow_code():
            states = {
                path: replace(state, undo=self._undos[path][:1])
                for path, state in (self._others() | states).items()
            }
        self._save(load_record(self.path), states, is_alone)

    def _save(self, record: Record, states: States, is_unfinished: bool) -> None:
        code = {self._name(self._root / path): state for path, state in states.items()}
        record.set_code(code if self._source.is_tree else self._neighbours() | record.code | code)
        record.is_whole |= self._source.is_tree
        record.is_unfinished = is_unfinished
        save_record(self.path, record)

    def _name(self, place: Path) -> str:
        return Path(os.path.relpath(place, self._folder)).as_posix()

    def _home_of_file(self) -> Path:
        """The nearest folder with a record of its files, or else the one that imports start at."""
        context = self._source.context
        known = (
            folder
            for folder, record in self._memory.records.items()
            if self._root.is_relative_to(folder)
            and (record.is_whole or self._memory.lists(folder, self._root))
        )
        return next(known, context)

    def _neighbours(self) -> States:
        """What a run on one file leaves to later runs."""
        source, memory = self._source, self._memory
        (own,) = (source.prefix + entry.path for entry in source.entries)
        is_old = any(outcome.result.judged.past is Past.OLD for outcome in self._outcomes.values())
        # Old code that has come into a migrated tree may not have come alone.
        why = {Past.WAITING: ""} | ({Past.NEW: UNCLEAR} if is_old else {})
        return {
            self._name(place): FileState(State.TO_MIGRATE, why[past])
            for path in source.modules
            if path.endswith(".py") and path != own and not is_support_module(path)
            if not path.startswith("../") and memory.state(path) is None
            if (place := source.context / path).is_relative_to(self._folder)
            if (past := memory.recall(path).past) in why
        }

    def _others(self) -> States:
        """Support modules and dependency files, which only an unfinished migration lists."""
        return {
            path: FileState(State.MIGRATED)
            for path, outcome in self._outcomes.items()
            if path not in self._states and (outcome.packed_output or self._stored_undos(path))
        }

    def _unwritten(self, path: str) -> FileState:
        state = self._states.get(path, FileState(State.MIGRATED))
        outcome, stored = self._outcomes.get(path), self._stored(path)
        if outcome and outcome.is_pending and outcome.result.judged.past is Past.OLD:
            state = replace(state, state=State.TO_MIGRATE)
        elif outcome and outcome.is_pending and stored:
            findings = dict.fromkeys([*state.findings, *stored.findings])
            state = replace(state, findings=tuple(findings))
        return replace(state, undo=self._undos[path])

    def _undos_of(self, path: str) -> tuple[Undo, ...]:
        """For what the file will hold, and then for what it holds."""
        source, outcome, earlier = self._source, self._outcomes.get(path), self._stored_undos(path)
        full = source.prefix + path
        is_redone = self._memory.redoes(full)
        is_first = self._memory.recall(full).past is Past.WAITING
        if is_support_module(path):
            is_first = bool(outcome and outcome.is_new) or self._memory.was_absent(full)
            if not (outcome and outcome.packed_output and is_first):
                return earlier
            return undo_for(b"", outcome.output or b"", self._key, is_first=True), *earlier
        is_examined = outcome is not None and (outcome.packed_output or outcome.state)
        if not outcome or not is_examined or not (outcome.packed_output or is_first):
            return earlier
        held = self._held(path)
        before = self._memory.before(full, held) if is_redone else held
        return undo_for(before, outcome.output or held, self._key, is_first=is_first), *earlier

    def _stored(self, path: str) -> FileState | None:
        return self._memory.state(self._source.prefix + path)

    def _stored_undos(self, path: str) -> tuple[Undo, ...]:
        undos = state.undo if (state := self._stored(path)) else ()
        return tuple(undo for undo in undos if undone(undo, self._held(path)) is not None)

    def _held(self, path: str) -> bytes:
        try:
            return (self._source.root / path).read_bytes()
        except OSError:
            return b""

    def _leaves_out_tensorflow_code(self) -> bool:
        """Then it may be migrated later, and should come out as it would have now."""
        excluded = (entry.path for entry in self._source.entries if entry.is_excluded)
        return any(
            b"tensorflow" in (read_module(self._source.root / path) or b"")
            for path in excluded
            if path in self._states and self._states[path].state is State.TO_MIGRATE
        )

    def _has_news(self) -> bool:
        """An edit or a new file alone changes no record, or every commit would."""
        if self._memory.is_unfinished and self._source.is_tree:
            return True
        for path, state in self._states.items():
            stored, result = self._stored(path), self._outcomes[path].result
            if stored is not None and _essence(stored) != _essence(state):
                return True
            # Only a statement or a run of the tests tells what the code would not tell again.
            is_told = (result.left_alone and result.judged.is_stated) or any(
                each.finding.tests for each in state.findings
            )
            is_asked = result.judged.past is Past.ASKED and bool(self._memory.records)
            if stored is None and (is_told or is_asked):
                return True
        return False

    def _absorb_records_below(self) -> None:
        """Those that runs on parts of the tree left. A destination's stays as it is."""
        for folder, record in self._memory.records.items() if self._source.is_tree else ():
            if self._root in folder.parents and record.code and not record.files:
                if record.rulings == Rulings():
                    (folder / RECORD_NAME).unlink(missing_ok=True)
                else:
                    save_record(folder / RECORD_NAME, Record(rulings=record.rulings))


def _essence(state: FileState) -> object:
    findings = sorted((each.statement, each.finding.rule) for each in state.findings)
    return state.state, state.why, state.removed, state.doubted, state.without, findings
