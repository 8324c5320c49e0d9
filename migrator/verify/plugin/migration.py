"""The hooks that are in force once a pair of trees has been named."""

import os
from collections import defaultdict
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from migrator.errors import ProjectError
from migrator.model.ids import (
    file_of,
)
from migrator.model.support import RECORD_NAME
from migrator.settings import load_settings
from migrator.verify.check.checker import Checker
from migrator.verify.check.settings import checker_settings, parse_variable
from migrator.verify.model import Settings, VerifyError
from migrator.verify.plugin.commands import CommandFile, CommandRuns
from migrator.verify.plugin.nodes import COMPARED, HAS_COMPARED, Part, Runs, SuiteFile
from migrator.verify.plugin.trees import NamedTrees
from migrator.verify.run.commands import parse_command
from migrator.verify.run.finder import matches
from migrator.verify.run.named_python import parse_python, tensorflow_version


class TreePair:
    """`paths` are those that pytest was given inside the trees."""

    def __init__(self, config: pytest.Config, trees: NamedTrees, paths: list[str]) -> None:
        self._config, self._trees, self._paths = config, trees, paths
        self._locate = trees.locate
        self._worker: dict[str, Any] = getattr(config, "workerinput", {})

    @cached_property
    def _checker(self) -> Checker:
        option, old, new = self._config.option, self._trees.compared, self._trees.new
        try:
            project = checker_settings(load_settings(old), old)
            settings = Settings(
                devices=tuple(option.device or self._worker.get("devices") or project.devices),
                baseline_python=parse_python(option.baseline_python),
                baseline_env=dict(map(parse_variable, option.baseline_env or ())),
                timeout=option.migration_timeout or project.timeout,
                tolerances=project.tolerances,
                commands=project.commands,
                max_runs=project.max_runs,
                cwd=project.cwd,
                variables={**project.variables, **load_settings(new).variables},
                old_is_migrated=(self._trees.old / RECORD_NAME).is_file() and not self._recording,
                recording=self._recording,
            )
            checker = Checker(old.resolve(), new.resolve(), settings)
            checker.look_in([path for path in self._paths if (old / path).exists()])
        except (ProjectError, VerifyError) as error:
            raise pytest.UsageError(str(error)) from error
        self._config.add_cleanup(checker.close)
        return checker

    @property
    def _recording(self) -> Path | None:
        """A baseline that is named takes its place, as the option may be in `addopts`."""
        option, given = self._config.option, self._config.option.migration_recording
        if self._trees.is_old_a_recording:
            return self._trees.old
        return self._config.rootpath / given if given and not option.baseline_python else None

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
        for side in (self._checker.new, self._checker.old)[: 2 - self._trees.is_old_a_recording]:
            side.interpreter().start()
        return Runs(self._checker, self._devices[0], int(number) if number.isdigit() else 0)

    @cached_property
    def _command_runs(self) -> CommandRuns:
        checker = self._checker
        try:
            recorded = checker.stored.manifest.commands if checker.stored else []
            cwd = checker.stored.manifest.cwd if checker.stored else checker.settings.cwd
            texts = dict.fromkeys([*recorded, *checker.settings.commands])
            commands = [parse_command(text, checker.old.root, cwd) for text in texts]
        except VerifyError as error:
            raise pytest.UsageError(str(error)) from error
        return CommandRuns(checker, self._devices[0], commands)

    def _is_run(self, file: str) -> bool:
        return any(command.file == file for command in self._command_runs.commands)

    @cached_property
    def _files(self) -> dict[tuple[bool, str], list[str]]:
        """The test files that the pytest of each side finds, with the devices on which it does."""
        checker, found = self._checker, defaultdict(list)
        for side in (checker.old, checker.new):
            for device in self._runs.devices:
                try:
                    for file in checker.finder.files(side, device):
                        found[side is checker.old, file].append(device)
                except VerifyError as error:
                    pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        return dict(found)

    def pytest_report_header(self) -> list[str]:
        devices, notes = self._devices
        old = self._checker.old
        python = old.interpreter().python
        version = f"TensorFlow {tensorflow_version(python, old.variables) or '(not found)'}"
        baseline = f"{version} in {python}"
        if self._checker.old.embedded:
            baseline = f"the emulated TensorFlow 1 ({version} behaving as 1.x)"
        line = f"originals run on {baseline}; devices: {', '.join(devices)}"
        if self._checker.stored:
            against = f"migrated tests are compared with {self._checker.describe_baseline()}"
            notes = [against, *notes]
        if self._trees.is_old_a_recording:
            line = f"devices: {', '.join(devices)}"
        return [f"migrator: {text}" for text in (line, *notes)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Dir | None:
        # As a Package, pytest would import its `__init__.py` into this process.
        return pytest.Dir.from_parent(parent, path=path) if self._locate(path) else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Where a tree has settings of its own, they say which of its folders hold tests."""
        patterns = self._config.getini("norecursedirs")
        if not any(matches(pattern, collection_path) for pattern in patterns):
            return None
        located = self._locate(collection_path)
        if located is None or located[1] == "." or not self._checker.finder.settings.are_its_own:
            return None
        inside = (
            is_old == located[0] and f.startswith(f"{located[1]}/") for is_old, f in self._files
        )
        return False if any(inside) else None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Any, Any]:
        """No other collector gets a file of the trees, which it would import into this process."""
        others = yield
        if (located := self._locate(file_path)) is None:
            return others
        is_old, file = located
        parts = [Part.OLD, Part.EQUIVALENCE] if is_old else [Part.NEW]
        if self._trees.is_old_a_recording:
            if is_old:
                return []
            parts.append(Part.EQUIVALENCE)
        # Outside the rootdir, pytest would give both sides of a file the same id.
        node_id = Path(os.path.relpath(file_path, self._config.rootpath)).as_posix()
        node: dict[str, Any] = {
            "path": file_path,
            "nodeid": node_id,
            "parts": parts,
            "file": file,
        }
        if self._is_run(file):
            return [CommandFile.from_parent(parent, runs=self._command_runs, **node)]
        is_named = parent.session.isinitpath(file_path)
        devices = list(self._devices[0]) if is_named else self._files.get(located)
        if self._trees.is_old_a_recording:  # A file that pytest no longer finds is missed.
            devices = devices or self._files.get((True, file))
        if not devices:
            return []
        return [SuiteFile.from_parent(parent, runs=lambda: self._runs, devices=devices, **node)]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """A recorded file that is gone has no node that could fail."""
        is_all = session.items and self._trees.is_old_a_recording and not self._paths
        for file in self._checker.stored.manifest.files if is_all and self._checker.stored else ():
            if not (self._trees.new / file).is_file():
                raise pytest.UsageError(f"{file} is in the recording, and not in {self._trees.new}")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if report.when == "call" and HAS_COMPARED in item.stash:
            setattr(report, COMPARED, item.stash[HAS_COMPARED])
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
            located = self._locate(config.rootpath / file_of(node_id))
            if located and self._is_run(located[1]):
                return "migration-commands"
            return f"migration:{located[1]}" if located else str(ordinary_scope(node_id))

        scheduling._split_scope = scope
        return scheduling
