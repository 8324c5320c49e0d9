"""The code cells of a notebook's JSON, read and replaced with every other character kept."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"[ \t\r\n,:]*")


class NotebookError(ValueError):
    """The notebook cannot be migrated. The message names the cause and what to do."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class Cell(Struct, frozen=True):
    number: int  # Among cells of all types, from 1.
    source: str
    start: int  # Of the source's JSON value in the notebook's text.
    end: int


def python_cells(text: str) -> list[Cell]:
    """The code cells; none for a notebook in another language or an empty file."""
    if not text.strip() or not _is_python(_load(text)):
        return []
    cells_start, _ = _members(text, text.index("{"))["cells"]
    cells = []
    for number, (cell, cell_start, _) in enumerate(_items(text, cells_start), 1):
        kind = cell.get("cell_type") if isinstance(cell, dict) else None
        if kind not in ("code", "markdown", "raw"):
            raise NotebookError(
                f"cell {number} has the type {kind!r}, not code, markdown or raw; "
                "repair the notebook"
            )
        if kind != "code" or not cell.get("source"):
            continue
        lines = cell["source"] if isinstance(cell["source"], list) else [cell["source"]]
        if not all(isinstance(line, str) for line in lines):
            raise NotebookError(f"the source of cell {number} is not text; repair the notebook")
        cells.append(Cell(number, "".join(lines), *_members(text, cell_start)["source"]))
    return cells


def with_sources(text: str, sources: Mapping[Cell, str]) -> str:
    parts, position = [], 0
    for cell, source in sources.items():
        if source != cell.source:
            parts += [text[position : cell.start], _like(text[cell.start : cell.end], source)]
            position = cell.end
    return "".join(parts) + text[position:]


def _load(text: str) -> dict[str, Any]:
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise NotebookError(
            f"is not valid JSON: {error.msg}; repair it, then run again", error.lineno
        ) from error
    except RecursionError as error:
        raise NotebookError("its JSON is nested too deeply; clear its outputs") from error
    if isinstance(notebook, dict) and "worksheets" in notebook:
        raise NotebookError(
            "is in notebook format 3; upgrade it with `jupyter nbconvert --to notebook --inplace`"
        )
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise NotebookError("is not a notebook: it has no list of cells")
    return notebook


def _is_python(notebook: dict[str, Any]) -> bool:
    match notebook.get("metadata"):
        case {"kernelspec": {"language": str(name)}} | {"language_info": {"name": str(name)}}:
            return "python" in name.lower() or not name
    return True


def _items(text: str, opening: int) -> Iterator[tuple[Any, int, int]]:
    """Each value in the array or object of valid JSON at `opening`, keys too, with its span."""
    position = opening + 1
    while (gap := _PUNCTUATION.match(text, position)) and text[gap.end()] not in "]}":
        value, position = _DECODER.raw_decode(text, gap.end())
        yield value, gap.end(), position


def _members(text: str, opening: int) -> dict[str, tuple[int, int]]:
    items = _items(text, opening)
    return {key: (start, end) for (key, _, _), (_, start, end) in zip(items, items, strict=True)}


def _like(old: str, source: str) -> str:
    """`source` as JSON in the manner of `old`: string or list, spacing and escapes."""
    if old.startswith('"'):
        return json.dumps(source, ensure_ascii=old.isascii())
    items = list(_items(old, 0))
    spelling = {line: old[start:end] for line, start, end in items}
    opening, closing = old[: items[0][1]], old[items[-1][2] :]
    separator = old[items[0][2] : items[1][1]] if len(items) > 1 else "," + opening[1:]
    lines = [
        spelling.get(line) or json.dumps(line, ensure_ascii=old.isascii())
        for line in re.findall(r"[^\n]*\n|[^\n]+", source)
    ]
    return opening + separator.join(lines) + closing if lines else "[]"
