"""Spreads files over processes, and survives a file that takes its process down."""

import gc
import math
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any

from migrator.model.options import Options
from migrator.project.input.source import Input
from migrator.project.model import Entry, Outcome
from migrator.project.run.file_order import Backlog, in_working_order
from migrator.project.run.one_file import FileMigrator, failed

# Below this many files for each, starting a worker costs more than it saves.
_FILES_PER_WORKER = 4
_LARGEST_BATCH = 8
_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more.


class _Worker:
    """Each starts at its own part of the tree, so that two seldom analyse the same library."""

    def __init__(self, source: Input, options: Options, entries: list[Entry], taken: Any) -> None:
        self._migrator = FileMigrator(source, options)
        self._entries = entries
        self._taken = taken  # A `multiprocessing.Array` of flags.
        self._backlog: Backlog | None = None

    def migrate(self, count: int, start: int) -> list[Outcome]:
        self._backlog = self._backlog or Backlog(self._entries, self._taken.get_obj(), start)
        outcomes = []
        for _ in range(count):
            with self._taken.get_lock():
                entry = self._backlog.take(self._migrator.parsed_entries())
            if entry is not None:
                outcomes.append(self._migrator.migrate(entry))
        return outcomes


_worker: _Worker  # Of this process.


def migrate_entries(
    source: Input, entries: list[Entry], options: Options, jobs: int | None
) -> Iterator[Outcome]:
    """An outcome for each entry, in any order."""
    workers = min(jobs or _usable_cores(), len(entries) // _FILES_PER_WORKER)
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    entries = in_working_order(entries)
    if workers <= 1:
        migrator, backlog = FileMigrator(source, options), Backlog(entries, bytearray(len(entries)))
        while entry := backlog.take(migrator.parsed_entries()):
            yield migrator.migrate(entry)
        return
    while entries:
        in_flight, entries = yield from _until_a_worker_dies(source, entries, options, workers)
        # One of these is to blame. Alone in a process, it shows itself.
        for entry in in_flight:
            if any((yield from _until_a_worker_dies(source, [entry], options, 1))):
                message = "the process that migrated it died; migrate it by hand"
                yield failed(entry.path, "internal-error", message)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _until_a_worker_dies(
    source: Input, entries: list[Entry], options: Options, workers: int
) -> Generator[Outcome, None, tuple[list[Entry], list[Entry]]]:
    """Returns the entries that have no outcome: those that were in flight, and the rest."""
    import multiprocessing
    from concurrent.futures import as_completed
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    batch = max(1, min(_LARGEST_BATCH, len(entries) // (workers * 8)))
    taken = multiprocessing.Array("b", len(entries))
    arguments = (gc.get_threshold(), source, options, entries, taken)
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=arguments)
    batches, done = [], set[str]()
    try:
        with suppress(BrokenProcessPool):
            for number in range(math.ceil(len(entries) / batch)):
                start = number % workers * len(entries) // workers
                batches.append(pool.submit(_migrate, batch, start))
        for finished in as_completed(batches):
            if not isinstance(finished.exception(), BrokenProcessPool):
                done.update(outcome.result.path for outcome in finished.result())
                yield from finished.result()
    finally:
        pool.shutdown(cancel_futures=True)
    flags = taken.get_obj()
    flags[0] = True  # So that workers which die before they take anything cannot stall the run.
    left = [pair for pair in zip(entries, flags, strict=True) if pair[0].path not in done]
    return [entry for entry, flag in left if flag], [entry for entry, flag in left if not flag]


def _start_worker(threshold: tuple[int, int, int], *arguments: Any) -> None:
    import signal
    import threading

    global _worker
    _worker = _Worker(*arguments)
    gc.set_threshold(*threshold)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _migrate(count: int, start: int) -> list[Outcome]:
    return _worker.migrate(count, start)
