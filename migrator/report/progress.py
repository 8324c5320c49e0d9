"""Progress on standard error, once the work has proved to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from migrator.report.text import use_colour

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_REDRAWS = 0.1
_SECONDS_BETWEEN_LOG_LINES = 10.0

_Update = Callable[[int, int], None]


@contextmanager
def progress(label: str) -> Iterator[_Update]:
    """Gives a function to call with the files done and the files in all.

    A terminal gets a bar that is erased at the end; a log gets a line now and then.
    """
    on_terminal = sys.stderr.isatty()
    due = time.monotonic() + (_QUIET_SECONDS if on_terminal else _SECONDS_BETWEEN_LOG_LINES)
    draw: _Update | None = None

    def update(done: int, total: int) -> None:
        nonlocal due, draw
        if (now := time.monotonic()) < due:
            return
        due = now + (_SECONDS_BETWEEN_REDRAWS if on_terminal else _SECONDS_BETWEEN_LOG_LINES)
        if not on_terminal:
            print(f"{label}: {done}/{total} files", file=sys.stderr, flush=True)
        elif done < total:
            draw = draw or stack.enter_context(_bar(label))
            draw(done, total)

    with ExitStack() as stack:
        yield update


@contextmanager
def _bar(label: str) -> Iterator[_Update]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    bar = Progress(
        label,
        BarColumn(),
        MofNCompleteColumn(),
        "files",
        console=Console(stderr=True, color_system="standard" if use_colour(sys.stderr) else None),
        transient=True,
        # Workers are forked while it shows: it must own neither a thread nor the standard streams.
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task(label, visible=False)
    with bar:
        yield lambda done, total: bar.update(
            task, completed=done, total=total, visible=True, refresh=True
        )
