"""The cells of a notebook as plain Python, with each line where it was."""

import re
from pathlib import Path

from migrator.recording.job import MAGIC
from migrator.source.notebook.document import NotebookError, python_cells
from migrator.source.notebook.magics import mask
from migrator.verify.model import VerifyError

_MASK = re.compile(r"_migrator_magic_(\d+)_")


def runnable_cells(path: Path) -> list[tuple[int, str]]:
    try:
        cells = python_cells(path.read_text(encoding="utf-8-sig"))
    except NotebookError as error:
        raise VerifyError(f"{path}:{error.line}: {error}") from error
    except (OSError, UnicodeError) as error:
        raise VerifyError(f"{path}: cannot be read: {error}") from error
    return [(cell.number, _python(re.sub(r"\r\n?", "\n", cell.source) + "\n")) for cell in cells]


def _python(source: str) -> str:
    cell = mask(source)
    if cell is None:
        return f"{MAGIC}({source.lstrip()[:-1]!r})\n"

    def call(found: re.Match[str]) -> str:
        magic = cell.magics[int(found[1])]
        return f"{MAGIC}({magic.text.removeprefix(magic.indent + magic.target).strip()!r})"

    # A timer's statement has the timer's number, and so takes its place.
    lines = {number: _MASK.sub(call, line) for number, line in cell.lines}
    return "".join(lines.get(number, "\n") for number in range(1, max(lines, default=0) + 1))
