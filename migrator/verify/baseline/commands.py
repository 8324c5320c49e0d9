"""All that the checker can ask about what the original of a command does."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from migrator.recording.job import Job
from migrator.recording.records import SCRIPT
from migrator.verify.baseline.command_runs import CommandRun, Limits, Runner
from migrator.verify.baseline.leading import lead, rounding_of
from migrator.verify.compare.lockstep.training import Training
from migrator.verify.compare.scripts.series import History
from migrator.verify.run.handover import Handover
from migrator.verify.run.upsets import PLAIN, Upset
from migrator.verify.stored import questions
from migrator.verify.stored.answers import Answers
from migrator.verify.stored.folder import StoredRecording, command_archive
from migrator.verify.stored.schema import RESTORED, TREE, WRITTEN, CommandIndex


class CommandBaseline(Protocol):
    @property
    def limits(self) -> Limits: ...

    def device_for(self, job: Job) -> str:
        """Where it ran, which for a recording need not be where the job says."""

    def first(self, job: Job, upset: Upset = PLAIN, *, collects: bool = False) -> CommandRun:
        """With `collects`, it offers the files that it writes to the commands after it."""

    def again(self, job: Job, upset: Upset, limit: int | None = None) -> History | None:
        """At least `limit` of its runs. None if it fails."""

    def lead(self, job: Job) -> Training | None:
        """Its weights after each of its first updates, and its random numbers."""

    def rounding(self, job: Job, leader: Training) -> Mapping[str, float]:
        """How far rounding errors move it within one step."""

    def may_order_by_hash(self, outcome: CommandRun) -> bool: ...

    def statement(self, path: str, line: int) -> tuple[int, str]: ...


class LiveCommand(Runner):
    _rounding: Mapping[str, float] | None = None

    def lead(self, job: Job) -> Training | None:
        return lead(self, job)

    def rounding(self, job: Job, leader: Training) -> Mapping[str, float]:
        if self._rounding is None:
            self._rounding = rounding_of(self, job, leader, self._folder)
        return self._rounding


class RecordedCommand:
    def __init__(
        self, stored: StoredRecording, text: str, device: str, handover: Handover, folder: Path
    ) -> None:
        self._answers = Answers(command_archive(stored.folder, text), CommandIndex, device, folder)
        self.index, self._handover = self._answers.index, handover
        self.changed = stored.changed_since(self.index.made_from)
        self.statement = self._answers.statement

    @property
    def limits(self) -> Limits:
        return Limits(self.index.max_runs, self.index.shell_lines)

    def device_for(self, job: Job) -> str:
        return self._answers.device

    def first(self, job: Job, upset: Upset = PLAIN, *, collects: bool = False) -> CommandRun:
        question = questions.FIRST if upset == PLAIN else questions.of_upset(upset)
        run = self._answers.run(question, SCRIPT) or self._answers.run(questions.FIRST, SCRIPT)
        assert run is not None
        history, folder = History(run) if run.script else None, self._answers.folder
        if history and history.restore:
            history.restore.kept = os.fspath(folder / RESTORED / "checkpoint")
            history.restore = history.restore if (folder / RESTORED).is_dir() else None
        if collects:
            self._handover.offer(folder / WRITTEN, Path(TREE))
        return CommandRun(run, history, self.index.failed_in_cell, self._answers.inputs)

    def again(self, job: Job, upset: Upset, limit: int | None = None) -> History | None:
        run = self._answers.run(questions.of_upset(upset), SCRIPT)
        return History(run) if run and run.passed else None

    def may_order_by_hash(self, outcome: CommandRun) -> bool:
        return self.index.may_order_by_hash

    def lead(self, job: Job) -> Training | None:
        run = self._answers.run(questions.LEAD, SCRIPT)
        return Training(run) if run else None

    def rounding(self, job: Job, leader: Training) -> Mapping[str, float]:
        return self.index.rounding
