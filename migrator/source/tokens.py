"""A forgiving scanner for text that this Python's tokenizer refuses.

It knows strings (f-strings of any Python version too), comments, names and line ends. Every other
character is a token of its own.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

Kind = Literal["comment", "string", "name", "newline", "other"]
Span = tuple[int, int]

_TOKEN = re.compile(
    r"""(?:[ \t\f]|\\(?:\r\n?|\n))*+(?:
        (?P<comment>\#[^\r\n]*)
      | (?P<string>(?P<prefix>(?i:[bft]r|r[bft]|[bfrtu])?)(?P<quote>'''|\"\"\"|'|"))
      | (?P<name>\w+)
      | (?P<newline>\r\n?|\n)
      | (?P<other>!=|.)
    )""",
    re.VERBOSE,
)
_STRING_PART = re.compile(r"""\\N\{[^{}'"\r\n]*\}|\\\r\n|\\[^{}]|['"{}\r\n]""")
_QUOTE_OR_COMMENT = re.compile(r"""['"#]""")
# A comment, or a string that is closed and has no fields.
_PLAIN = re.compile(
    r"""\#[^\r\n]*|(?<![fFtT])(?<![fFtT][rR])(?:
        \"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\" | \'\'\'(?:[^'\\]++|\\.|'(?!''))*+\'\'\'
      | "(?!"")(?:[^"\\\r\n]++|\\.)*+" | '(?!'')(?:[^'\\\r\n]++|\\.)*+'
    )""",
    re.VERBOSE | re.DOTALL,
)
_PREFIX = re.compile(r"(?i)\b(?:[ft]r?|r[ft])\Z")
_FORMAT_SPEC_PART = re.compile(r"[{}]")
_MAX_NESTING = 20  # Of fields in strings.
OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    fields: tuple[Span, ...] = ()  # The expressions inside an f-string or t-string.


def scan(text: str, position: int = 0, nesting: int = 0) -> Iterator[Token]:
    """The tokens from `position` on. A string that is never closed ends with its line.

    One that is nested too deeply takes the rest of the text.
    """
    while match := _TOKEN.match(text, position):
        kind = cast(Kind, match.lastgroup)
        start, position = match.span(kind)
        fields: list[Span] = []
        if kind == "string":
            position = _string_end(text, match, fields, nesting)
        yield Token(kind, text[start:position], start, position, tuple(fields))


def outline(text: str) -> str:
    """`text` without comments, and with `()` around the line feeds of each string in its place."""
    pieces, position = [], 0
    while match := _QUOTE_OR_COMMENT.search(text, position):
        pieces.append(text[position : match.start()])
        if plain := _PLAIN.match(text, match.start()):
            position = plain.end()
        else:
            prefix = _PREFIX.search(text, max(match.start() - 3, 0), match.start())
            opening = _TOKEN.match(text, prefix.start() if prefix else match.start())
            assert opening
            position = _string_end(text, opening, [], 0)
        if match[0] != "#":
            pieces += ["(", "\n" * text.count("\n", match.start(), position), ")"]
    return "".join(pieces) + text[position:]


def _string_end(text: str, opening: re.Match[str], fields: list[Span], nesting: int) -> int:
    position, quote = opening.end(), opening["quote"]
    has_fields = not set(opening["prefix"]).isdisjoint("fFtT")
    while part := _STRING_PART.search(text, position):
        position = part.end()
        if text.startswith(quote, part.start()):
            return part.start() + len(quote)
        if part[0] in "\r\n" and len(quote) == 1:
            return part.start()
        if part[0] == "{" and has_fields:
            doubled = text.startswith("{", position)
            position = position + 1 if doubled else _field_end(text, position, fields, nesting + 1)
    return len(text)


def _field_end(text: str, start: int, fields: list[Span], nesting: int) -> int:
    if nesting > _MAX_NESTING:
        return len(text)
    depth = 0
    end = start
    for token in scan(text, start, nesting):
        if depth == 0 and token.text in ("}", "!", ":"):
            fields.append((start, end))
            return _format_spec_end(text, token.start, fields, nesting)
        depth += (token.text in OPENERS) - (token.text in CLOSERS)
        if token.text != "=" and token.kind not in ("comment", "newline"):
            end = token.end
    return len(text)


def _format_spec_end(text: str, position: int, fields: list[Span], nesting: int) -> int:
    while brace := _FORMAT_SPEC_PART.search(text, position):
        if brace[0] == "}":
            return brace.end()
        position = _field_end(text, brace.end(), fields, nesting + 1)
    return len(text)
