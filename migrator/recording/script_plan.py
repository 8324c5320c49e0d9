"""What the checker asks of a script's process. It crosses as `Job.script`."""

from __future__ import annotations

from dataclasses import dataclass, field

NAME = "script"  # Of the one test that a script's recording holds.
MAGIC = "_migrator_magic"  # What a cell calls in place of a line that is not Python.
CELL_MARK = "#cell-"  # In the file name of a cell's code, before its number.
CURRENT_CELL = "cell.txt"  # Beside the recording, for a process that hangs or dies.


@dataclass(frozen=True)
class Plan:
    """Runs `module` or `cells` if there are any, and otherwise the job's file."""

    arguments: list[str] = field(default_factory=list)
    module: str = ""
    cells: list[tuple[int, str]] | None = None  # Each one's number and Python.
    shell_lines: bool = False
    max_runs: int | None = None
    nudge: int = 0  # If not 0, the seed of the rounding errors that are added on purpose.
    last_places: int = 0  # How large those are.
    restore: str = ""  # A checkpoint to compute from at the end, in place of the script's own.
