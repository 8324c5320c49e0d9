"""Runs a command on a given number of cores and measures it. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Timing:
    wall: float
    cpu: float  # Of the command and its workers together.
    megabytes: float  # The peak of the largest process.

    def __str__(self) -> str:
        return f"{self.wall:.2f} s, {self.cpu:.2f} s CPU, {self.megabytes:.0f} MB"


def migrator(*arguments: str | Path, cores: int = 2, cache: Path | None = None) -> Timing:
    """Starts with an empty cache unless given one."""
    with tempfile.TemporaryDirectory() as empty:
        environment = {"XDG_CACHE_HOME": str(cache or empty)}
        return _timed(["-m", "migrator", *arguments], cores, environment, successes={0, 1})


def stock(source: Path, destination: Path) -> Timing:
    """`tf_upgrade_v2` has one process, so it gets one core."""
    kind = "tree" if source.is_dir() else "file"
    arguments: list[str | Path] = ["-m", "tensorflow.tools.compatibility.tf_upgrade_v2_main"]
    arguments += [f"--in{kind}", source, f"--out{kind}", destination]
    return _timed([*arguments, "--reportfile", f"{destination}.txt"], 1, {}, successes={0})


def _timed(
    arguments: list[str | Path], cores: int, environment: dict[str, str], successes: set[int]
) -> Timing:
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments],
            stdout=subprocess.DEVNULL,
            stderr=output,
            env={**os.environ, **environment},
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in successes:
            output.seek(0)
            raise SystemExit(f"{arguments} failed:\n{output.read()[-2000:].decode('latin-1')}")
    return Timing(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
