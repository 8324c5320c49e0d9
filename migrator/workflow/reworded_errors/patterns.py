"""Words a pattern for an error message, at least as specific as the one that it replaces."""

import re
from collections.abc import Sequence

from migrator.verify.compare.exceptions import fixed_length

# What changes from run to run, or between a graph and eager execution.
_UNSTABLE = re.compile(
    r"\{\{.*?\}\}|\[\[.*?\]\]|\[Op:.*|<[^<>]*>|(tf\.)?Tensor\(.*?\)(?![,\w])|name: \S*|0x[0-9a-f]+"
    r"|\S*/\S+/\S*|\n"
)
_CLAUSE_END = re.compile(r"(?<=[.:;,])(?= )")
_SPECIAL = re.compile(r"[.^$*+?{}\[\]\\|()]")
_SHORTEST = 16  # Letters and digits.
_MOST_CLAUSES = 12


def new_pattern(old: str, messages: Sequence[str]) -> str | None:
    """One that all `messages` match, made of the clauses that say most of what `old` said."""
    pieces = [
        piece for part in _UNSTABLE.sub("\0", messages[0]).split("\0") for piece in _clauses(part)
    ]
    wanted = _words(old)
    # Where the whole message is shorter than the old pattern, nothing is more specific than it.
    needed = min(max(fixed_length(old), _SHORTEST), sum(fixed_length(_escaped(p)) for p in pieces))
    candidates = [
        _joined(pieces[start:stop], messages[0])
        for start in range(min(len(pieces), _MOST_CLAUSES))
        for stop in range(start + 1, min(len(pieces), _MOST_CLAUSES) + 1)
    ]
    fitting = [
        pattern
        for pattern in candidates
        if fixed_length(pattern) >= max(needed, 1) and _matches_all(pattern, messages)
    ]

    def merit(pattern: str) -> tuple[int, int, int]:
        gaps = len(re.findall(r"(?<!\\)\*", pattern))
        return len(wanted & _words(pattern)), -gaps, -len(pattern)

    return max(fitting, key=merit, default=None)


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if re.search(r"\w", clause)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}|\d+", re.sub(r"\\\w", " ", text).lower()))


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _joined(clauses: list[str], message: str) -> str:
    pattern = _escaped(clauses[0])
    for clause in map(_escaped, clauses[1:]):
        gaps = (gap for gap in (" ", ".*") if re.search(pattern + gap + clause, message))
        pattern += next(gaps, r"[\s\S]*") + clause
    return pattern.rstrip(",:;`' ").removesuffix(r"\.")


def _matches_all(pattern: str, messages: Sequence[str]) -> bool:
    return all(re.search(pattern, message) for message in messages)
