"""Runs one command on one side."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from migrator.recording.format import CURRENT_CELL
from migrator.recording.job import Job, Script
from migrator.recording.reading import TestRun
from migrator.recording.records import Inputs
from migrator.verify.compare.scripts.series import History
from migrator.verify.judge.scripts.source_lines import ScriptLines
from migrator.verify.model import Settings
from migrator.verify.run.commands import NOTEBOOK, Command
from migrator.verify.run.handover import Handover
from migrator.verify.run.notebook_cells import runnable_cells
from migrator.verify.run.side import Side
from migrator.verify.run.upsets import PLAIN, Upset

_MAY_ORDER_BY_HASH = re.compile(rb"set\(|\bhash\(|\{[^:{}]*(,|\bfor\b)[^:{}]*\}|\.keys\(\) *[-|&^]")


@dataclass
class CommandRun:
    run: TestRun
    history: History | None = None  # None if it hung or died.
    cell: int | None = None  # In which it failed.
    inputs: Inputs | None = None


class Runner:
    def __init__(
        self, side: Side, command: Command, settings: Settings, handover: Handover, folder: Path
    ) -> None:
        self._side, self._command, self._settings = side, command, settings
        self._handover, self._folder = handover, folder

    @cached_property
    def cells(self) -> list[tuple[int, str]] | None:
        path = self._side.root / self._command.file
        return runnable_cells(path) if self._command.is_notebook else None

    @property
    def places(self) -> ScriptLines:
        return ScriptLines(self._side.root, self.cells)

    def run(
        self,
        job: Job,
        upset: Upset = PLAIN,
        limit: int | None = None,
        *,
        restore: str = "",
        collects: bool = False,
    ) -> CommandRun:
        plan = Script(
            [self._handover.expand(word) for word in self._command.arguments],
            self._command.module,
            self.cells,
            self._settings.shell_lines,
            limit or self._settings.max_runs,
            restore,
        )
        job = replace(upset.applied_to(job), file=self._command.file, script=plan)
        visit = partial(self._handover.visit, collects=collects)
        run, inputs, folder = self._side.record_script(job, self._folder, visit)
        outcome = CommandRun(run, History(run) if run.folder else None, inputs=inputs)
        if not run.passed:
            with suppress(OSError, ValueError):
                outcome.cell = int((folder / CURRENT_CELL).read_text(encoding="ascii"))
        return outcome

    def may_order_by_hash(self, outcome: CommandRun) -> bool:
        paths = [self._command.file, *(outcome.inputs.paths if outcome.inputs else ())]
        sources = [source.encode() for _, source in self.cells or ()]
        for path in paths:
            if not Path(path).is_absolute() and not path.endswith(NOTEBOOK):
                with suppress(OSError):
                    is_code = path.endswith(".py") or path == self._command.file
                    sources += [(self._side.root / path).read_bytes()] if is_code else []
        return any(map(_MAY_ORDER_BY_HASH.search, sources))
