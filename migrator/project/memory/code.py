"""A file's code as it is remembered: without its line ends, encoding or a notebook's outputs."""

from contextlib import suppress

from migrator.source.encoding import decode, decode_utf8
from migrator.source.source import LINE_END
from migrator.storage.writing import digest


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def code_of(path: str, data: bytes) -> str:
    """Empty for what cannot be read."""
    with suppress(ValueError):
        if not is_notebook(path):
            text = decode(data).text
        else:
            from migrator.source.notebook.document import python_cells
            from migrator.source.notebook.view import code_view

            cells = python_cells(decode_utf8(data).text)
            text = code_view((cell.number, cell.source) for cell in cells)
        return LINE_END.sub("\n", text) if "\r" in text else text
    return ""


def code_digest(code: str) -> str:
    return digest(code.encode(errors="replace"))[:16]
