"""The way back from what a run wrote to what it read."""

from migrator.model.states import Undo
from migrator.source.line_diff import changed_blocks
from migrator.storage.writing import digest


def undo_for(before: bytes, after: bytes, options: str, *, is_first: bool) -> Undo:
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    hunks = tuple(
        (now.start, now.stop, b"".join(old[was.start : was.stop]).decode("latin-1"))
        for was, now in (changed_blocks(old, new) if before != after else ())
    )
    return Undo(digest(after), options, hunks, is_first)


def undone(undo: Undo, data: bytes) -> bytes | None:
    """None if the file is not, or no longer, as it was written."""
    if digest(data) != undo.of:
        return None
    lines, parts, position = data.splitlines(keepends=True), [], 0
    for start, stop, text in undo.hunks:
        parts += [*lines[position:start], text.encode("latin-1", "replace")]
        position = stop
    return b"".join([*parts, *lines[position:]])
