"""Reads from the traceback of a test where in the project it failed."""

import os
import re
from collections.abc import Container
from pathlib import Path

from migrator.model.support import HELPER_PREFIX, is_support_module
from migrator.verify.model import TestResult, Verdict

_HEADER = "Traceback (most recent call last):\n"
# As Python prints a frame, and as pytest does for a file that it cannot import.
_FRAME = re.compile(r'(?m)^ *File "(.+)", line (\d+)(?:,? in (.+))?|^(\S.*\.py):(\d+): in (.+)')


def deepest_line(test: TestResult, paths: Container[str], root: Path) -> tuple[str, int] | None:
    """In one of `paths`, as that file ran. `root` is where the tests take the tree to be."""
    for file, line, function in _frames_from_the_deepest(test):
        path = Path(os.path.relpath(root / file, root)).as_posix()
        if path in paths and not (is_support_module(path) or function.startswith(HELPER_PREFIX)):
            return path, line
    return None


def _frames_from_the_deepest(test: TestResult) -> list[tuple[str, int, str]]:
    text, is_sudden = test.detail, test.verdict in (Verdict.TIMEOUT, Verdict.CRASHED)
    if not is_sudden and _HEADER in text:
        # What follows the frames is the message, which may quote other stacks, unless AutoGraph
        # has moved the frames of a traced function there.
        last = re.split(f"(?m)^{re.escape(_HEADER)}", text)[-1]
        frames = re.split(r"(?m)^\S", last)[0]
        is_traced = last[len(frames) :].partition("\n")[0].endswith("in user code:")
        text = last if is_traced else frames or text
    found = [(a or d, int(b or e), c or f) for a, b, c, d, e, f in _FRAME.findall(text)]
    return found if is_sudden else found[::-1]
