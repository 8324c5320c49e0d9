"""pytest's nodes for the scripts and notebooks that the setting `run` names."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from migrator.model.ids import (
    join_id,
)
from migrator.recording.reading import TestRun
from migrator.verify.check.checker import Checker
from migrator.verify.check.commands import check_commands, run_originals
from migrator.verify.model import TestResult, Verdict
from migrator.verify.plugin.nodes import Part, report_run, report_verdict
from migrator.verify.run.commands import Command
from migrator.verify.run.tree_files import workspace


class CommandRuns:
    """Runs the commands once for each device, as far as the last that was selected."""

    def __init__(self, checker: Checker, devices: Sequence[str], commands: list[Command]) -> None:
        self.devices, self.commands = devices, commands
        self._checker = checker
        self._results: dict[str, list[TestResult]] = {}
        self._originals: dict[str, list[TestRun]] = {}

    def original(self, asking: "CommandItem") -> tuple[TestRun, bool] | None:
        """Its run on the emulation, if a recording stands for it elsewhere, and if that passed."""
        if not (stored := self._checker.stored):
            return None
        if asking.device not in self._originals:
            with workspace() as folder:
                runs = run_originals(self._checker, self.commands, asking.device, folder)
                self._originals[asking.device] = list(runs)
        is_recorded = self.commands[asking.position].text in stored.manifest.commands
        passed = is_recorded and self.result(asking).old_outcome == "passed"
        return self._originals[asking.device][asking.position], passed

    def result(self, asking: "CommandItem") -> TestResult:
        if asking.device not in self._results:
            items = [item for item in asking.session.items if isinstance(item, CommandItem)]
            commands = self.commands[: max(item.position for item in items) + 1]
            with workspace() as folder:
                results = check_commands(self._checker, commands, asking.device, folder)
                self._results[asking.device] = list(results)
        return self._results[asking.device][asking.position]


class CommandFile(pytest.File):
    def __init__(self, *, runs: CommandRuns, parts: list[Part], file: str, **kw: Any):
        super().__init__(**kw)
        self._runs, self._parts, self._file = runs, parts, file

    def collect(self) -> Iterator[pytest.Item]:
        runs = self._runs
        for position, command in enumerate(runs.commands):
            for device in runs.devices if command.file == self._file else ():
                for part in self._parts:
                    words = [" ".join(command.arguments), device]
                    words += [part.value] * (part is Part.EQUIVALENCE)
                    label = f"{command.kind}[{'-'.join(filter(None, words))}]"
                    node = {"name": label, "nodeid": join_id(self.nodeid, label)}
                    yield CommandItem.from_parent(
                        self, runs=runs, position=position, device=device, part=part, **node
                    )


class CommandItem(pytest.Item):
    def __init__(self, *, runs: CommandRuns, position: int, device: str, part: Part, **kw: Any):
        super().__init__(**kw)
        self.position, self.device = position, device
        self._runs, self._part = runs, part
        self.extra_keyword_matches.add(part.value)

    def runtest(self) -> None:
        if self._part is Part.OLD and (emulated := self._runs.original(self)):
            report_run(*emulated)
            return
        result = self._runs.result(self)
        outcome = result.old_outcome if self._part is Part.OLD else result.new_outcome
        if self._part is Part.NEW and not outcome and result.verdict is not Verdict.MISSING:
            pytest.skip(f"it runs only after its original has: {result.reason}")
        if self._part is Part.EQUIVALENCE or outcome != "passed":
            report_verdict(self, result)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
