"""From the places that results name to the lines that the page shows."""

from collections.abc import Iterable
from typing import Any

from migrator.model.results import FileResult
from migrator.report.html.comparison import Pane


class Places:
    """Both sides of every file in a report."""

    def __init__(self, files: Iterable[FileResult]) -> None:
        self.sides = {f.path: (Pane(f.path, f.before), Pane(f.path, f.after)) for f in files}

    def at(self, path: str, line: int, cell: int | None, *, is_new: bool = False) -> dict[str, Any]:
        """`file` is None for a place outside the report."""
        if not line:  # Not code, but such as a checkpoint.
            return {"file": None, "line": line, "label": path}
        file = self.file(path)
        return {
            "file": file,
            "line": line if file is None else self.sides[file][is_new].line(line, cell),
            "side": "new" if is_new else "old",
            "label": f"{file or path}:{line}" + ("" if cell is None else f" (cell {cell})"),
        }

    def file(self, path: str) -> str | None:
        """Tests may have run in a folder above the tree, and then their paths start with it."""
        parts = path.split("/")
        if parts[0] in ("", ".."):
            return None
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((ending for ending in endings if ending in self.sides), None)
