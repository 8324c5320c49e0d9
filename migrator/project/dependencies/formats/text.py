"""What the formats have in common: lines, requirements as pip writes them, and lists of strings."""

import re
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from migrator.project.dependencies.model import Declared, Slot

_LINE = re.compile(r"([^\r\n]+)")
_LINE_END = re.compile(r"\r\n?|\n")
_COMMENT = re.compile(r"(?:^|\s)#")
_PARTS = re.compile(r"\s*([\w.-]+)(?:\s*\[[^\]]*\])?(?:\s*([^;\s](?:[^;]*[^;\s])?))?")
_REST_OF_ITEM = re.compile(r"[ \t]*(,?)[ \t]*(#[^\r\n]*)?(?=[\r\n])")


def lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each line that holds something starts and ends, and its text up to any comment."""
    for line in _LINE.finditer(text):
        if code := _COMMENT.split(line[0], maxsplit=1)[0].rstrip():
            yield line.start(), line.end(), code


def newline(text: str) -> str:
    found = _LINE_END.search(text)
    return found[0] if found else "\n"


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def requirement(
    code: str, offset: int, group: str, slot: Slot | None, obstacle: str = ""
) -> Declared | None:
    """None if `code`, which stands at `offset`, is no requirement with a name and versions."""
    try:
        parsed = Requirement(code.strip())
    except InvalidRequirement:
        return None
    parts = _PARTS.match(code)
    if parsed.url or not parts:
        return None
    start, end = parts.span(2) if parts[2] else (parts.end(), parts.end())
    return Declared(
        canonicalize_name(parsed.name),
        parsed.specifier,
        (offset + parts.start(1), offset + parts.end(1)),
        (offset + start, offset + end),
        group=group,
        slot=slot,
        obstacle=obstacle,
    )


def beside_item(text: str, start: int, end: int) -> Slot:
    """Next to the quoted item of a list in Python or TOML, laid out as that is."""
    quote, margin = text[end - 1], start
    while margin and text[margin - 1] in " \t":
        margin -= 1
    rest = _REST_OF_ITEM.match(text, end)
    if not rest or (margin and text[margin - 1] not in "\r\n"):
        return Slot(end, f", {quote}", quote)
    new_line = newline(text) + text[margin:start]
    if rest[1]:
        return Slot(rest.end(), new_line + quote, f"{quote},")
    if rest[2]:  # A comma could not go between the item and its comment without moving that.
        return Slot(start, quote, f"{quote},{new_line}")
    return Slot(end, f",{new_line}{quote}", quote)
