"""Checks two whole trees: every file on every device, in parallel."""

from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from migrator.model.ids import (
    file_of,
    join_id,
)
from migrator.recording.job import Job
from migrator.verify.check.checker import Checker, usable_cores
from migrator.verify.check.commands import check_commands
from migrator.verify.check.file_check import FileCheck
from migrator.verify.check.kept_verdicts import KeptVerdicts
from migrator.verify.check.selection import Selection, select
from migrator.verify.model import (
    Interrupted,
    Progress,
    Settings,
    TestResult,
    VerifyError,
    VerifyResult,
)
from migrator.verify.run.commands import Command
from migrator.verify.run.finder import LISTING_FILE
from migrator.verify.run.fingerprints import TreeState
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.script_finder import advice_on_scripts
from migrator.verify.run.tree_files import Chosen, NoTests, chosen_paths, workspace
from migrator.verify.stored.folder import StoredRecording, is_recording

_NAMES_SHOWN = 3


def check_trees(
    old: Path, new: Path, settings: Settings, progress: Progress | None, warm: Checker | None = None
) -> VerifyResult:
    """A `warm` checker stays open, unless the check fails."""
    for path in (old, new):
        if not path.exists():
            raise VerifyError(f"{path}: no such file or folder")
    if old.is_dir() != new.is_dir():
        raise VerifyError(f"{old} and {new} must be two folders or two files")
    old_root, new_root, new_file = old.resolve(), new.resolve(), None
    if old.is_dir() and is_recording(old) and not settings.recording:
        old_root, settings = new_root, replace(settings, recording=old)  # It gives the layout.
    if settings.recording:
        settings = _for_a_recording(settings)
    if not old.is_dir():
        old_root, new_root, new_file = old.parent.resolve(), new.parent.resolve(), new.name
        paths = settings.test_paths or (() if settings.commands else (old.name,))
        settings = replace(settings, test_paths=paths, find_tests=False)
    selection = select(old_root, settings)
    checker = warm or Checker(old_root, new_root, settings)
    if warm:
        warm.settings = settings
        warm.turn_to(old_root, new_root)
    run, stays_open = _Run(checker, new_file), False
    try:
        run.check(selection, progress, {old.name: new.name} if new_file else {})
        stays_open = warm is not None
    except KeyboardInterrupt as interruption:
        raise Interrupted(run.result(old, new, interrupted=True)) from interruption
    finally:
        if not stays_open:
            run.close()
    result = run.result(old, new)
    if not result.tests:
        files = ", ".join(settings.test_paths or run.tests)
        raise VerifyError(f"{old}: no tests in {files}\n{advice_on_scripts(old_root, new_root)}")
    if not settings.seed and (unknown := _not_among(run.tests, result.tests)):
        raise VerifyError(f"{old}: no such test: {', '.join(unknown)}")
    return result


def _for_a_recording(settings: Settings) -> Settings:
    """Unless some are chosen, all its commands and notebooks are."""
    assert settings.recording is not None
    manifest = StoredRecording(settings.recording, None).manifest
    if settings.find_tests and not (settings.test_paths or settings.trial):
        commands = (*manifest.commands, *manifest.notebooks, *settings.commands)
        settings = replace(settings, commands=tuple(dict.fromkeys(commands)))
    return replace(settings, cache=False, cwd=settings.cwd or manifest.cwd)


def _not_among(chosen: Chosen, results: list[TestResult]) -> list[str]:
    """A file that could not be collected has its own id, and answers for all of its tests."""
    ids = {result.id for result in results}
    named = (join_id(file, name) for file in chosen.keys() - ids for name in chosen[file] or ())
    return sorted(
        test
        for test in set(named) - ids
        if not any(other.startswith((f"{test}::", f"{test}[")) for other in ids)
    )


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


class _Run:
    def __init__(self, checker: Checker, new_file: str | None) -> None:
        self._checker, self._new_file = checker, new_file
        self.tests: Chosen = {}
        self._devices: tuple[str, ...] = ()
        self._notes: list[str] = []
        self._jobs: list[Job] = []
        self._found: dict[tuple[str, str], list[TestResult]] = {}
        self._commands: list[list[TestResult]] = []  # Of each chain and device, as they come.
        self._resumed = 0
        self._cache: RecordingCache | None = None
        self._pools: dict[str, ThreadPoolExecutor] = {}

    def check(
        self, selection: Selection, progress: Progress | None, renamed: dict[str, str]
    ) -> None:
        checker, root = self._checker, self._checker.old.root
        first = next((c.file for chain in selection.chains for c in chain), LISTING_FILE)
        first = next((file_of(p) for p in selection.paths or ()), first)
        # It loads while the old one does.
        checker.new.interpreter(self._new_file or first).start()
        self._devices, self._notes = checker.choose_devices()
        kept, tree = None, None
        if checker.settings.cache and selection.paths is not None:
            tree = TreeState(checker.old.copies, checker.new.root, checker.series)
            self._cache = RecordingCache(tree)
            kept = KeptVerdicts(checker, tree, self._new_file)
        if selection.paths is not None:
            self.tests = self._find_tests(selection.paths, tree, bool(selection.chains))
            self._notes += checker.finder.notes
        self._jobs = [
            checker.job(file, on, only)
            for file, only in self.tests.items()
            for on in self._devices
            if checker.finder.is_for(file, on)
        ]
        chains = {
            self._submit_chain(chain, on, renamed): chain[-1].file
            for chain in selection.chains
            for on in self._devices
        }
        total, futures = len(self._jobs) + len(chains), {}
        for job in sorted(self._jobs, key=lambda job: -_size(root / job.file)):
            if results := kept and kept.load(job):
                self._found[job.file, job.device] = results
                self._resumed += len(results)
            else:
                futures[self._submit(job)] = job
        for future in as_completed(futures):
            job = futures.pop(future)
            check, results = future.result()
            self._found[job.file, job.device] = results
            if kept:
                kept.store(job, check, results)
            if progress:
                progress(len(self._found), total, job.file)
        for done, chain in enumerate(as_completed(chains), len(self._jobs) + 1):
            chain.result()
            if progress:
                progress(done, total, chains[chain])
        for pool in self._pools.values():
            pool.shutdown()
        if kept and not checker.trial:
            for job in self._jobs:
                kept.forget(job)

    def _find_tests(self, paths: list[str], tree: TreeState | None, has_commands: bool) -> Chosen:
        checker = self._checker
        if checker.settings.trial:  # Its files were found before the first round.
            return chosen_paths(checker.old.root, paths)
        checker.look_in(paths)
        try:
            return checker.finder.tests(self._devices, RecordingCache(tree) if tree else None)
        except NoTests as error:
            if has_commands and not paths:
                return {}
            advice = advice_on_scripts(checker.old.root, checker.new.root)
            raise VerifyError(f"{error}\n{advice}") from error

    def _submit(self, job: Job) -> Future[tuple[FileCheck, list[TestResult]]]:
        return self._pool(job.card).submit(self._check_file, job)

    def _submit_chain(self, chain: list[Command], on: str, renamed: dict[str, str]) -> Future[None]:
        results: list[TestResult] = []
        self._commands.append(results)

        def check() -> None:
            with workspace() as folder:
                for result in check_commands(self._checker, chain, on, folder, renamed):
                    results.append(result)

        return self._pool("").submit(check)

    def _pool(self, card: str) -> ThreadPoolExecutor:
        """Each card has a queue of its own, unless the user said how many files run at once."""
        workers = self._checker.settings.workers
        queue = "" if workers else card
        if queue not in self._pools:
            self._pools[queue] = ThreadPoolExecutor(1 if queue else workers or usable_cores())
        return self._pools[queue]

    def _check_file(self, job: Job) -> tuple[FileCheck, list[TestResult]]:
        with workspace() as folder:
            check = FileCheck(
                self._checker, job, folder, new_file=self._new_file, cache=self._cache
            )
            return check, check.results()

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)
        self._checker.stop()
        for pool in self._pools.values():
            pool.shutdown()
        self._checker.close()

    def result(self, old: Path, new: Path, *, interrupted: bool = False) -> VerifyResult:
        sides, notes = (self._checker.old, self._checker.new), list(self._notes)
        notes += self._checker.stored.manifest.notes if self._checker.stored else []
        if shared := sorted({path for side in sides for path in side.copies.shared}):
            names = ", ".join(shared[:_NAMES_SHOWN]) + ", ..." * (len(shared) > _NAMES_SHOWN)
            notes.append(f"Too large to copy, so the tests used the real ones: {names}.")
        if interrupted:
            rerun = " The same command goes on from there." if self._cache else ""
            after = f" after {len(self._found)} of {len(self._jobs)} files" * bool(self._jobs)
            notes.append(f"Interrupted{after}.{rerun}")
        of_files = [self._found.get((job.file, job.device), []) for job in self._jobs]
        return VerifyResult(
            old,
            new,
            self._checker.describe_baseline(),
            sides[1].describe(),
            self._devices,
            [test for results in (*of_files, *self._commands) for test in results],
            notes,
            reused=self._cache.hits if self._cache else 0,
            resumed=self._resumed,
            interrupted=interrupted,
        )
