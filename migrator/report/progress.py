"""Progress on standard error, once the work has proved to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_REDRAWS = 0.1
_SECONDS_BETWEEN_LOG_LINES = 10.0
_BAR_WIDTH = 24


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the files done and the files in all.

    A terminal gets one line that is redrawn and then erased; a log gets a line now and then.
    """
    on_terminal = sys.stderr.isatty()
    due = time.monotonic() + (_QUIET_SECONDS if on_terminal else _SECONDS_BETWEEN_LOG_LINES)
    drawn = ""

    def update(done: int, total: int) -> None:
        nonlocal due, drawn
        if (now := time.monotonic()) < due:
            return
        if on_terminal:
            filled = _BAR_WIDTH * done // max(total, 1)
            drawn = f"{label} [{'#' * filled:.<{_BAR_WIDTH}}] {done}/{total} files"
            print(f"\r{drawn}", end="", file=sys.stderr, flush=True)
        else:
            print(f"{label}: {done}/{total} files", file=sys.stderr, flush=True)
        due = now + (_SECONDS_BETWEEN_REDRAWS if on_terminal else _SECONDS_BETWEEN_LOG_LINES)

    try:
        yield update
    finally:
        if drawn:
            print(f"\r{' ' * len(drawn)}\r", end="", file=sys.stderr, flush=True)
