"""The hooks that are in force once a pair of trees has been named."""

import os
import subprocess
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from migrator.project.errors import ProjectError
from migrator.project.settings import load_settings
from migrator.verify.checker import Checker
from migrator.verify.configured import checker_settings, parse_variable
from migrator.verify.model import Settings, VerifyError
from migrator.verify.plugin.commands import CommandFile, CommandRuns
from migrator.verify.plugin.nodes import Runs, SuiteFile
from migrator.verify.scripts.commands import parse_command

# Importing TensorFlow to ask would take seconds.
_PRINT_VERSION = """import glob, os, sys
names = [n for folder in sys.path for n in glob.glob(os.path.join(folder, 'tensorflow*-info'))]
parts = [os.path.splitext(os.path.basename(name))[0].split('-') for name in names]
print(*[p[1] for p in parts if p[0] in ('tensorflow', 'tensorflow_cpu', 'tensorflow_gpu')][:1])"""


class TreePair:
    def __init__(self, config: pytest.Config, old: Path, new: Path) -> None:
        self._config = config
        self._trees = (old, new)
        self._worker: dict[str, Any] = getattr(config, "workerinput", {})

    @cached_property
    def _checker(self) -> Checker:
        option = self._config.option
        try:
            project = checker_settings(load_settings(self._trees[0]), self._trees[0])
            settings = Settings(
                devices=tuple(option.device or self._worker.get("devices") or project.devices),
                baseline_python=option.baseline_python and Path(option.baseline_python),
                baseline_env=dict(map(parse_variable, option.baseline_env or ())),
                timeout=option.migration_timeout or project.timeout,
                tolerances=project.tolerances,
                commands=project.commands,
                max_runs=project.max_runs,
            )
            checker = Checker(self._trees[0].resolve(), self._trees[1].resolve(), settings)
        except (ProjectError, VerifyError) as error:
            raise pytest.UsageError(str(error)) from error
        self._config.add_cleanup(checker.close)
        return checker

    @cached_property
    def _devices(self) -> tuple[tuple[str, ...], list[str]]:
        specs = getattr(self._config.option, "tx", None) or []
        is_remote = not self._worker and any("popen" not in spec for spec in specs)
        if is_remote and self._checker.settings.devices:
            return self._checker.settings.devices, []  # It is the workers that need to have them.
        try:
            return self._checker.choose_devices()
        except VerifyError as error:
            raise pytest.UsageError(str(error)) from error

    @cached_property
    def _runs(self) -> Runs:
        number = self._worker.get("workerid", "").removeprefix("gw")
        for side in (self._checker.old, self._checker.new):
            side.interpreter().start()
        return Runs(self._checker, self._devices[0], int(number) if number.isdigit() else 0)

    @cached_property
    def _command_runs(self) -> CommandRuns:
        checker = self._checker
        try:
            commands = [parse_command(text, checker.old.root) for text in checker.settings.commands]
        except VerifyError as error:
            raise pytest.UsageError(str(error)) from error
        return CommandRuns(checker, self._devices[0], commands)

    def _is_run(self, file: str) -> bool:
        return any(command.file == file for command in self._command_runs.commands)

    def _locate(self, path: Path) -> tuple[bool, str] | None:
        """Whether a path is in the old tree, and what it is called there. None if in neither."""
        holders = [tree for tree in self._trees if path.is_relative_to(tree)]
        if not holders:
            return None
        tree = max(holders, key=lambda tree: len(tree.parts))
        return tree == self._trees[0], path.relative_to(tree).as_posix()

    def pytest_report_header(self) -> list[str]:
        devices, notes = self._devices
        python = self._checker.old.interpreter().python
        asked = subprocess.run([python, "-c", _PRINT_VERSION], capture_output=True, text=True)
        version = f"TensorFlow {asked.stdout.strip() or '(version unknown)'}"
        baseline = f"{version} in {python}"
        if self._checker.old.embedded:
            baseline = f"the embedded baseline ({version} behaving as 1.x)"
        line = f"originals run on {baseline}; devices: {', '.join(devices)}"
        return [f"migrator: {text}" for text in (line, *notes)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Dir | None:
        # As a Package, pytest would import its `__init__.py` into this process.
        return pytest.Dir.from_parent(parent, path=path) if self._locate(path) else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        located = self._locate(file_path)
        if located is None or not self._is_run(located[1]):
            return None
        return self._command_file(parent, file_path, *located)

    def _command_file(self, parent: pytest.Collector, path: Path, is_old: bool, file: str) -> Any:
        return CommandFile.from_parent(
            parent, path=path, runs=self._command_runs, is_old=is_old, file=file
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> Any:
        if (located := self._locate(module_path)) is None:
            return None
        is_old, file = located
        if self._is_run(file):  # It was named, and to import it would be to run it.
            return self._command_file(parent, module_path, is_old, "")
        return SuiteFile.from_parent(
            parent, path=module_path, runs=lambda: self._runs, is_old=is_old, file=file
        )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if report.skipped and self._locate(item.path) and isinstance(report.longrepr, tuple):
            line = (item.location[1] or 0) + 1
            report.longrepr = (os.fspath(item.path), line, report.longrepr[2])
        return report

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["devices"] = list(self._devices[0])

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        """Sends both sides of a file to one worker, so that no recording has to travel."""
        from xdist import scheduler

        if config.option.dist == "each":
            return None
        grouping = {
            "loadfile": scheduler.LoadFileScheduling,
            "loadscope": scheduler.LoadScopeScheduling,
        }
        scheduling = grouping.get(config.option.dist, scheduler.LoadGroupScheduling)(config, log)
        ordinary_scope = scheduling._split_scope

        def scope(node_id: str) -> str:
            located = self._locate(config.rootpath / node_id.partition("::")[0])
            if located and self._is_run(located[1]):
                return "migration-commands"
            return f"migration:{located[1]}" if located else str(ordinary_scope(node_id))

        scheduling._split_scope = scope
        return scheduling
