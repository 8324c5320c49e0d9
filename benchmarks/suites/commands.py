"""Runs the tools that the benchmark depends on."""

import subprocess
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from benchmarks.suites.catalog import BenchmarkError

_SHOWN_CHARACTERS = 2000


def run_tool(
    command: Sequence[str | Path],
    *,
    accepted: Container[int] = (0,),
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> str:
    """Returns the command's output, or raises with the end of what it printed."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, cwd=folder, env=environment, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise BenchmarkError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode not in accepted:
        printed = (done.stdout + done.stderr)[-_SHOWN_CHARACTERS:]
        raise BenchmarkError(f"`{' '.join(words)}` exited with {done.returncode}:\n{printed}")
    return done.stdout
