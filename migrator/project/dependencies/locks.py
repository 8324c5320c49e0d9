"""Files that hold on to TensorFlow 1, and that only their own tool should write."""

import re
from collections.abc import Collection
from posixpath import basename

from migrator.knowledge.dependency_files import LOCKS
from migrator.project.dependencies.model import Problem
from migrator.project.dependencies.versions import COMPANIONS, SUPPORTED

_OLD_PIN = re.compile(
    r"""(?mi)^[ \t]*(?:name = )?"?tensorflow(?:[-_][cg]pu)?"?"""
    r"""(?:\s*[=:]\s*\{[^{}]*?version"?|\s(?:[^\[\]]*?\n)?version)?"""
    r"""\s*[=:]\s*["'](?:(?:[=~<]=)?\s*[01]\.|[^"'\n]*<\s*2(?:\.0)*["',])"""
)


def stale_lock(path: str, text: str, needs: Collection[str]) -> Problem | None:
    if not (pin := _OLD_PIN.search(text)):
        return None
    advice = f"run `{LOCKS[basename(path)]}`"
    if basename(path) == "Pipfile":
        wanted = [f"tensorflow{SUPPORTED}", *(name + COMPANIONS[name] for name in sorted(needs))]
        advice = f"replace it with {' and '.join(wanted)}, and {advice}"
    line = text.count("\n", 0, pin.start()) + 1
    return Problem(line, "unwritable", f"this file still holds TensorFlow 1; {advice}")
