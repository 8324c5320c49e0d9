"""Whether there can be a GPU, and whose turn it is on one."""

import ctypes
import os
import shutil
import site
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO
from urllib.parse import quote

from migrator.recording.job import Job
from migrator.storage.cache import cache_folder

_SECONDS_BETWEEN_TRIES = 0.05


def may_have_gpu() -> bool:
    """False only where TensorFlow could find no driver, which saves starting it to ask."""
    if sys.platform != "linux" or any(map(shutil.which, ("nvidia-smi", "rocm-smi"))):
        return True
    for library in ("libcuda.so.1", "libamdhip64.so"):
        with suppress(OSError):
            ctypes.CDLL(library)
            return True
    plugins = [os.path.join(folder, "tensorflow-plugins") for folder in site.getsitepackages()]
    return any(map(os.path.isdir, plugins))


@contextmanager
def turn_on_device(job: Job, *, alone: bool, stopped: threading.Event) -> Iterator[None]:
    """A lock on a file, so that it also holds between pytest's workers."""
    with ExitStack() as stack:
        # TensorFlow 2 has no GPU on Windows, and a cache that cannot be written is not there.
        if job.device != "cpu" and sys.platform != "win32":
            with suppress(OSError):
                folder = cache_folder() / "devices"
                folder.mkdir(parents=True, exist_ok=True)
                path = folder / quote(f"{job.device}{job.card}.lock", safe="")
                _wait_for(stack.enter_context(path.open("w")), alone, stopped)
        yield


def _wait_for(lock: IO[str], alone: bool, stopped: threading.Event) -> None:
    import fcntl

    while not stopped.is_set():
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_NB | (fcntl.LOCK_EX if alone else fcntl.LOCK_SH))
            return
        stopped.wait(_SECONDS_BETWEEN_TRIES)
