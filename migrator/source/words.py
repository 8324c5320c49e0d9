"""Searches the code of a text. Comments and docstrings decide nothing."""

import re
from functools import lru_cache

# Of a tuple, any will do. `re` finds a pattern that starts with a word many times as fast as one
# that starts with a choice.
Wanted = str | re.Pattern[str] | tuple[str | re.Pattern[str], ...]

_QUOTED = r"Q{3}(?:[^Q\\]++|\\.|Q(?!QQ))*+Q{3}|Q(?:[^Q\\\r\n]++|\\.)*+Q"
_STRING = "|".join(_QUOTED.replace("Q", quote) for quote in "'\"")
_COMMENT_OR_STRING = re.compile(rf"#[^\r\n]*|{_STRING}", re.DOTALL)
_LONG_QUOTES = ('"""', "'''")


def mentions(text: str, wanted: Wanted) -> bool:
    """Whether a word or a pattern is in the code of `text`, its strings included."""
    if isinstance(wanted, str):
        return wanted in text and wanted in _code_of(text)
    if isinstance(wanted, tuple):
        return any(mentions(text, each) for each in wanted)
    return bool(wanted.search(text) and wanted.search(_code_of(text)))


@lru_cache(256)
def _code_of(text: str) -> str:
    kept: list[str] = []
    position, last = 0, ":"
    for found in _COMMENT_OR_STRING.finditer(text):
        between, token = text[position : found.start()], found[0]
        kept.append(between)
        position = found.end()
        last = between.rstrip().rstrip("ru").rstrip()[-1:] or last
        if token[0] != "#":
            starts_a_block = last == ":" and not between.rstrip(" \tru").endswith(":")
            kept.append("" if starts_a_block and token.startswith(_LONG_QUOTES) else token)
            last = token[-1]
    return "".join([*kept, text[position:]])
