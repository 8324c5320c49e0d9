"""Searches the code of a text. Comments and docstrings decide nothing."""

import re
from functools import lru_cache

_STRING = (
    r"""(?P<quote>'{3}|"{3})(?:[^\\]|\\.)*?(?P=quote)|(?P<one>['"])(?:[^\\\r\n]|\\.)*?(?P=one)"""
)
_COMMENT_OR_STRING = re.compile(rf"#[^\r\n]*|{_STRING}", re.DOTALL)
_LONG_QUOTES = ('"""', "'''")


def mentions(text: str, wanted: str | re.Pattern[str]) -> bool:
    """Whether a word or a pattern is in the code of `text`, its strings included."""
    if isinstance(wanted, str):
        return wanted in text and wanted in _code_of(text)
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
