"""Unified diffs that `git apply` accepts. They are made of bytes, so every file keeps its form."""

import io
import os
from collections.abc import Iterator

from migrator.source.line_diff import Block, changed_blocks

_CONTEXT = 3
_COLOURS = {b"-": b"31", b"+": b"32", b"@": b"36"}


def unified_diff(path: str, old: bytes | None, new: bytes | None, *, colour: bool = False) -> bytes:
    """`old` is None for a file that does not exist yet, and `new` for one that goes."""
    old_lines, new_lines = (io.BytesIO(content or b"").readlines() for content in (old, new))
    body = [
        line
        for hunk in _hunks(changed_blocks(old_lines, new_lines))
        for line in _hunk_lines(hunk, old_lines, new_lines)
    ]
    if not body:
        return b""
    header = [
        b"--- %s\n" % (b"/dev/null" if old is None else _file_name(f"a/{path}")),
        b"+++ %s\n" % (b"/dev/null" if new is None else _file_name(f"b/{path}")),
    ]
    if colour:
        header = [_painted(line, b"1") for line in header]
        body = [_painted(line, _COLOURS.get(line[:1])) for line in body]
    return b"".join(header + body)


def _hunks(blocks: list[Block]) -> list[list[Block]]:
    hunks: list[list[Block]] = []
    for block in blocks:
        if hunks and block.old.start - hunks[-1][-1].old.stop <= 2 * _CONTEXT:
            hunks[-1].append(block)
        else:
            hunks.append([block])
    return hunks


def _hunk_lines(hunk: list[Block], old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    first, last = hunk[0], hunk[-1]
    before, after = min(_CONTEXT, first.old.start), min(_CONTEXT, len(old) - last.old.stop)
    position = first.old.start - before
    yield b"@@ -%s +%s @@\n" % (
        _span(position, last.old.stop + after),
        _span(first.new.start - before, last.new.stop + after),
    )
    for block in hunk:
        yield from _marked(b" ", old[position : block.old.start])
        yield from _marked(b"-", old[block.old.start : block.old.stop])
        yield from _marked(b"+", new[block.new.start : block.new.stop])
        position = block.old.stop
    yield from _marked(b" ", old[position : position + after])


def _span(start: int, stop: int) -> bytes:
    return b"%d,%d" % (start + 1 if stop > start else start, stop - start)


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        if line.endswith(b"\n"):
            yield mark + line
        else:
            yield mark + line + b"\n"
            yield b"\\ No newline at end of file\n"


def _file_name(path: str) -> bytes:
    name = os.fsencode(path)
    if any(byte < 32 or byte in b'"\\' for byte in name):
        escaped = (b"\\%03o" % b if b < 32 or b in b'"\\' else bytes([b]) for b in name)
        return b'"%s"' % b"".join(escaped)
    return name + b"\t" if b" " in name else name


def _painted(line: bytes, code: bytes | None) -> bytes:
    text = line.rstrip(b"\r\n").replace(b"\x1b", b"\\x1b")
    return b"\x1b[%sm%s\x1b[0m\n" % (code, text) if code else text + b"\n"
