"""Checks two whole trees: every file on every device, in parallel."""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from migrator.recorder.protocol import Job
from migrator.verify.cache import RecordingCache
from migrator.verify.checker import Checker, workspace
from migrator.verify.discovery import select_tests
from migrator.verify.model import Progress, Settings, TestResult, VerifyError, VerifyResult
from migrator.verify.pair import FilePair


def check_trees(
    old: Path, new: Path, settings: Settings, progress: Progress | None
) -> VerifyResult:
    for path in (old, new):
        if not path.exists():
            raise VerifyError(f"{path}: no such file or folder")
    if old.is_dir() != new.is_dir():
        raise VerifyError(f"{old} and {new} must be two folders or two files")
    old_root, new_root, new_file = old.resolve(), new.resolve(), None
    if not old.is_dir():
        old_root, new_root, new_file = old.parent.resolve(), new.parent.resolve(), new.name
        settings = replace(settings, test_paths=settings.test_paths or (old.name,))
    selection = select_tests(old_root, new_root, settings.test_paths)
    checker = Checker(old_root, new_root, settings)
    try:
        result = _check(checker, selection, new_file, progress)
    finally:
        checker.close()
    if not result.tests:
        raise VerifyError(f"{old}: no tests in {', '.join(settings.test_paths or selection)}")
    return replace(result, old=old, new=new)


def _check(
    checker: Checker,
    selection: dict[str, list[str] | None],
    new_file: str | None,
    progress: Progress | None,
) -> VerifyResult:
    old, new, settings = checker.old, checker.new, checker.settings
    new.interpreter(new_file or next(iter(selection))).start()  # It loads while the old one does.
    devices, notes = checker.choose_devices()
    cache = RecordingCache(old.root, beside=new.root) if settings.cache else None

    def check_file(job: Job) -> list[TestResult]:
        with workspace() as folder:
            tolerances = settings.tolerances
            pair = FilePair(old, new, job, folder, tolerances, new_file=new_file, cache=cache)
            return pair.results()

    jobs = [checker.job(file, on, only) for file, only in selection.items() for on in devices]
    pool = ThreadPoolExecutor(settings.workers or _cores())
    try:
        longest_first = sorted(jobs, key=lambda job: -(old.root / job.file).stat().st_size)
        futures = {pool.submit(check_file, job): job for job in longest_first}
        found = {}
        for done, future in enumerate(as_completed(futures), 1):
            job = futures[future]
            found[job.file, job.device] = future.result()
            if progress:
                progress(done, len(jobs), job.file)
    finally:
        checker.close()  # First, so that no thread is still waiting for a job.
        pool.shutdown(cancel_futures=True)
    if cache:
        cache.trim()
    tests = [test for job in jobs for test in found[job.file, job.device]]
    reused = cache.hits if cache else 0
    return VerifyResult(
        old.root, new.root, old.describe(), new.describe(), devices, tests, notes, reused
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
