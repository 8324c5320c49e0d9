"""Refuses code that would take minutes and gigabytes. Tokens cost; long strings do not."""

import re
from itertools import islice

MAX_TOKENS = 400_000
TOO_MUCH_CODE = f"has more code than the limit of {MAX_TOKENS:,} tokens; split it, or exclude it"

# Rough, and far faster than `tokenize`. A string needs no end, so that nothing is scanned twice.
_TOKEN = re.compile(
    r"""("{3}|'{3})(?:\\.|(?!\1).)*+\1?"""
    r"""|("|')(?:\\.|(?!\2)[^\r\n])*+\2?"""
    r"|#[^\r\n]*|\w+|\S",
    re.DOTALL,
)


def has_too_much_code(text: str) -> bool:
    return len(text) > MAX_TOKENS and any(islice(_TOKEN.finditer(text), MAX_TOKENS, None))
