"""Runs one command on one side."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from migrator.recording.checkpoints import CheckpointMap
from migrator.recording.format import CURRENT_CELL
from migrator.recording.job import Job, Script
from migrator.recording.lockstep import Lockstep
from migrator.recording.reading import TestRun
from migrator.recording.records import Inputs
from migrator.recording.survey import Survey
from migrator.verify.compare.lockstep.training import Training
from migrator.verify.compare.scripts.series import History
from migrator.verify.run.commands import NOTEBOOK, Command
from migrator.verify.run.handover import Handover
from migrator.verify.run.notebook_cells import runnable_cells
from migrator.verify.run.side import Side
from migrator.verify.run.statements import statements_in
from migrator.verify.run.upsets import PLAIN, Upset

_READS_PER_RUN = 100
_MAY_ORDER_BY_HASH = re.compile(rb"set\(|\bhash\(|\{[^:{}]*(,|\bfor\b)[^:{}]*\}|\.keys\(\) *[-|&^]")


@dataclass
class CommandRun:
    run: TestRun
    history: History | None = None  # None if it hung or died.
    cell: int | None = None  # In which it failed.
    inputs: Inputs | None = None


class Limits(NamedTuple):
    max_runs: int | None
    shell_lines: bool


class Runner:
    def __init__(
        self, side: Side, command: Command, limits: Limits, handover: Handover, folder: Path
    ) -> None:
        self._side, self.command, self.limits = side, command, limits
        self._handover, self._folder = handover, folder
        self.conversions: list[CheckpointMap] = []
        self.follows_to_the_end = False  # Its leader did, perhaps with fewer reads.
        self.failure = ""  # Of its latest run in lockstep.

    @cached_property
    def cells(self) -> list[tuple[int, str]] | None:
        path = self._side.root / self.command.file
        return runnable_cells(path) if self.command.is_notebook else None

    def statement(self, path: str, line: int) -> tuple[int, str]:
        return statements_in(self._side.root, self.cells, path, line)

    def device_for(self, job: Job) -> str:
        return job.device

    def first(self, job: Job, upset: Upset = PLAIN, *, collects: bool = False) -> CommandRun:
        return self.run(job, upset, collects=collects)

    def again(self, job: Job, upset: Upset, limit: int | None = None) -> History | None:
        outcome = self.run(job, upset, limit)
        return outcome.history if outcome.run.passed else None

    def in_lockstep(self, job: Job, lockstep: Lockstep) -> Training | None:
        """None if it fails. Where a number of updates ends it, its reads do not."""
        has_an_end = (
            self.follows_to_the_end
            or lockstep.most_updates
            or (lockstep.stops_after and lockstep.judged)
        )
        limit = self.limits.max_runs and self.limits.max_runs * (
            _READS_PER_RUN if has_an_end else 1
        )
        outcome = self.run(replace(job, keep_all_values=True), limit=limit, lockstep=lockstep)
        self.failure = outcome.run.message
        return Training(outcome.run) if outcome.run.passed else None

    def run(
        self,
        job: Job,
        upset: Upset = PLAIN,
        limit: int | None = None,
        *,
        restore: str = "",
        collects: bool = False,
        lockstep: Lockstep | None = None,
        survey: Survey | None = None,
        notes_statements: bool = False,
    ) -> CommandRun:
        plan = Script(
            [self._handover.expand(word, self.command.cwd) for word in self.command.arguments],
            self.command.module,
            self.cells,
            self.limits.shell_lines,
            None if survey else limit or self.limits.max_runs,
            restore,
            self.command.cwd,
            lockstep,
            survey,
            self.conversions,
            notes_statements,
        )
        job = replace(upset.applied_to(job), file=self.command.file, script=plan)
        visit = partial(self._handover.visit, collects=collects)
        run, inputs, folder = self._side.record_script(job, self._folder, visit)
        outcome = CommandRun(
            run, History(run) if run.folder and not (lockstep or survey) else None, inputs=inputs
        )
        if not run.passed:
            with suppress(OSError, ValueError):
                outcome.cell = int((folder / CURRENT_CELL).read_text(encoding="ascii"))
        return outcome

    def may_order_by_hash(self, outcome: CommandRun) -> bool:
        paths = [self.command.file, *(outcome.inputs.paths if outcome.inputs else ())]
        sources = [source.encode() for _, source in self.cells or ()]
        for path in paths:
            if not Path(path).is_absolute() and not path.endswith(NOTEBOOK):
                with suppress(OSError):
                    is_code = path.endswith(".py") or path == self.command.file
                    sources += [(self._side.root / path).read_bytes()] if is_code else []
        return any(map(_MAY_ORDER_BY_HASH.search, sources))
