"""Spreads files over processes, and survives a file that takes its process down."""

import gc
import os
import sys
from collections.abc import Iterator

from migrator.model import Options
from migrator.project.files import FileMigrator, failed
from migrator.project.model import Entry, Outcome
from migrator.project.source import Input

# Below this many files for each, starting a worker costs more than it saves.
_FILES_PER_WORKER = 4
_LARGEST_BATCH = 16
_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more.

_migrator: FileMigrator  # Of this worker.


def migrate_entries(
    source: Input, entries: list[Entry], options: Options, jobs: int | None
) -> Iterator[Outcome]:
    """An outcome for each entry, in their order."""
    workers = min(jobs or _usable_cores(), len(entries) // _FILES_PER_WORKER)
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    if workers <= 1:
        yield from map(FileMigrator(source, options).migrate, entries)
        return
    done = 0
    while done < len(entries):
        for outcome in _until_a_worker_dies(source, entries[done:], options, workers):
            done += 1
            yield outcome
        # One of the files in flight is to blame. Alone in a process, it shows itself.
        for entry in entries[done : done + workers * _LARGEST_BATCH]:
            done += 1
            alone = list(_until_a_worker_dies(source, [entry], options, 1))
            message = "the process that migrated it died; migrate it by hand"
            yield alone[0] if alone else failed(entry.path, "internal-error", message)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _until_a_worker_dies(
    source: Input, entries: list[Entry], options: Options, workers: int
) -> Iterator[Outcome]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Neighbours share their imports, so a batch of them shares its analysis.
    batch = max(1, min(_LARGEST_BATCH, len(entries) // (workers * 8)))
    arguments = (source, options, gc.get_threshold())
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=arguments)
    try:
        yield from pool.map(_migrate, entries, chunksize=batch)
    except BrokenProcessPool:
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(source: Input, options: Options, threshold: tuple[int, int, int]) -> None:
    import signal
    import threading

    global _migrator
    _migrator = FileMigrator(source, options)
    gc.set_threshold(*threshold)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _migrate(entry: Entry) -> Outcome:
    return _migrator.migrate(entry)
