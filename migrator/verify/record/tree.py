"""Records the tests and commands of a tree, into a folder that may hold an earlier recording."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from migrator.model.ids import join_id
from migrator.recording.reading import TestRun
from migrator.verify.check.checker import Checker, usable_cores
from migrator.verify.check.selection import Selection, select
from migrator.verify.model import Progress, Settings, Statement, VerifyError
from migrator.verify.record.commands import record_commands
from migrator.verify.record.tests import record_tests
from migrator.verify.run.commands import Command
from migrator.verify.run.script_finder import advice_on_scripts
from migrator.verify.run.statements import statements_in
from migrator.verify.run.tree_files import Chosen, NoTests, workspace
from migrator.verify.stored.archive import as_json, read_index, write_if_changed
from migrator.verify.stored.folder import (
    StoredRecording,
    command_archive,
    is_recording,
    tests_archive,
)
from migrator.verify.stored.schema import FORMAT, MANIFEST, Manifest, TestsIndex
from migrator.verify.stored.writer import RunWriter

_OF_VERSION_CONTROL = {".git", ".gitattributes", ".gitignore", ".gitkeep"}


@dataclass(frozen=True)
class Origin:
    """What is known of an original that was converted in order to run."""

    line_of: Callable[[str, int], int] = lambda path, line: line
    baseline_suffix: str = ""
    notes: Sequence[str] = ()


@dataclass
class Recorded:
    baseline: str = ""
    outcomes: Counter[str] = field(default_factory=Counter)
    failures: dict[str, str] = field(default_factory=dict)  # By file or command, its first.


def record_tree(
    old: Path, into: Path, settings: Settings, origin: Origin, progress: Progress
) -> Recorded:
    if not old.is_dir():
        raise VerifyError(f"{old}: no such folder; to record one file, name it after the recording")
    is_empty = not into.exists() or {each.name for each in into.iterdir()} <= _OF_VERSION_CONTROL
    if not (is_empty or is_recording(into)):
        raise VerifyError(f"{into} holds other files than a recording; name a new folder")
    root, into = old.resolve(), into.resolve()
    selection = select(root, settings)
    checker = Checker(root, into, settings)
    try:
        return _Recorder(checker, into, origin).record(selection, progress)
    finally:
        checker.close()


class _Recorder:
    def __init__(self, checker: Checker, into: Path, origin: Origin) -> None:
        self._checker, self._into, self._origin = checker, into, origin
        self._root = checker.old.copies.place
        has_one = (into / MANIFEST).is_file()
        blank = Manifest(FORMAT, "", self._root.name)
        self._manifest = StoredRecording(into, None).manifest if has_one else blank

    def record(self, selection: Selection, progress: Progress) -> Recorded:
        checker, recorded = self._checker, Recorded()
        asked = checker.choose_devices()[0] if checker.settings.devices else ()
        devices = list(dict.fromkeys(["cpu", *asked]))
        tests = self._tests(selection, devices)
        pool = ThreadPoolExecutor(checker.settings.workers or usable_cores())
        futures: dict[Future[list[TestRun]], str] = {
            pool.submit(self._record_chain, chain): chain[0].text for chain in selection.chains
        }
        for file, only in tests.items():
            futures[pool.submit(self._record_file, file, only, devices)] = file
        try:
            for done, future in enumerate(as_completed(futures), 1):
                for run in future.result():
                    recorded.outcomes[run.outcome] += 1
                    if run.outcome not in ("passed", "skipped"):
                        recorded.failures.setdefault(futures[future], run.message)
                progress(done, len(futures), futures[future])
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            checker.stop()
            pool.shutdown()
        recorded.baseline = checker.old.describe() + self._origin.baseline_suffix
        self._write_manifest(selection, tests, recorded.baseline)
        return recorded

    def _tests(self, selection: Selection, devices: list[str]) -> Chosen:
        if selection.paths is None:
            return {}
        self._checker.look_in(selection.paths)
        try:
            found = self._checker.finder.tests(devices)
        except NoTests as error:
            if selection.chains and not selection.paths:
                return {}
            raise VerifyError(f"{error}\n{advice_on_scripts(self._root, self._into)}") from error
        return {
            file: only and self._with_those_recorded(file, only) for file, only in found.items()
        }

    def _with_those_recorded(self, file: str, only: list[str]) -> list[str] | None:
        """A file has one archive, so recording some of its tests must not lose the others."""
        if file not in self._manifest.files:
            return sorted(only)
        earlier = read_index(tests_archive(self._into, file), TestsIndex).only
        return earlier and sorted({*earlier, *only})

    def _writer(self, statement: Statement) -> RunWriter:
        def in_the_original(path: str, line: int) -> tuple[int, str]:
            first, text = statement(path, line)
            return self._origin.line_of(path, first), text

        return RunWriter(in_the_original, self._root, self._checker.old.root)

    def _record_file(self, file: str, only: list[str] | None, devices: list[str]) -> list[TestRun]:
        writer = self._writer(partial(statements_in, self._checker.old.root, None))
        archive = tests_archive(self._into, file)
        with workspace() as folder:
            runs = record_tests(self._checker, file, only, devices, writer, archive, folder)
        if only and not runs:
            raise VerifyError(f"{self._root}: no such test: {join_id(file, only[0])}")
        return runs

    def _record_chain(self, chain: list[Command]) -> list[TestRun]:
        with workspace() as folder:
            return list(record_commands(self._checker, chain, self._writer, self._into, folder))

    def _write_manifest(self, selection: Selection, tests: Chosen, baseline: str) -> None:
        manifest, checker = self._manifest, self._checker
        before = self._archives()
        files = {file: checker.job(file, "cpu", None).only_doctests for file in tests}
        if selection.paths == []:
            manifest.files, manifest.is_whole = {}, True
            manifest.passed_over = sorted(set(checker.finder.named_as_tests()) - set(files))
        manifest.files |= files
        for chain in selection.chains:
            if chain[0].text in checker.settings.commands:
                manifest.cwd = checker.settings.cwd
                manifest.commands = self._with_unrelated([command.text for command in chain])
            else:
                manifest.notebooks = sorted({*manifest.notebooks, chain[0].text})
        manifest.baseline, manifest.notes = baseline, list(self._origin.notes)
        write_if_changed(self._into / MANIFEST, as_json(manifest))
        for path in before - self._archives():
            path.unlink(missing_ok=True)

    def _with_unrelated(self, commands: list[str]) -> list[str]:
        """Those of an earlier recording stay, unless the settings now list all that there are."""
        if self._checker.settings.find_tests:
            return commands
        return list(dict.fromkeys([*self._manifest.commands, *commands]))

    def _archives(self) -> set[Path]:
        manifest, into = self._manifest, self._into
        commands = (command_archive(into, text) for text in manifest.commands + manifest.notebooks)
        return {*commands, *(tests_archive(into, file) for file in manifest.files)}
