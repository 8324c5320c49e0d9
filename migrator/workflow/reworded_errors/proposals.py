"""Proposes new patterns for the errors that TensorFlow has reworded."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from msgspec import Struct

from migrator.analysis.tests.literals import named_strings
from migrator.model.decisions import NewMessage
from migrator.model.ids import (
    join_id,
)
from migrator.model.results import Finding
from migrator.source.places import Versions, parsed, statement_at
from migrator.verify.model import Rewording, TestResult
from migrator.workflow.reworded_errors.patterns import new_pattern
from migrator.workflow.try_conversions.evidence import Outcomes
from migrator.workflow.try_conversions.search import Attempt

RULE = "changed-message"


class Proposal(Struct, frozen=True):
    path: str
    lines: range  # Of the statement that expects the error.
    tests: frozenset[str]
    old: str
    new: str
    change: NewMessage | None  # None where the pattern is not one string in that file.

    def finding(self) -> Finding:
        how = "--update-messages applies it" if self.change else "put it in"
        message = (
            f"the same call raises the same class of error in other words: for {self.old!r}, "
            f"expect {self.new!r}. If that is the error that the test is about, {how}"
        )
        tests = tuple(sorted(self.tests))
        return Finding(self.lines[0], RULE, message, cause=f"{RULE}:proposed", tests=tests)


def propose(
    tests: Iterable[TestResult], outcomes: Outcomes, read: Callable[[str], bytes | None]
) -> list[Proposal]:
    tree = cache(lambda path: parsed(read(path) or b""))

    @cache
    def versions(path: str) -> Versions:
        original = read(path) or b""
        return Versions(original, outcomes[path].output or original)

    def is_same_call(found: Rewording) -> bool:
        line = versions(found.path).old_line(found.new_raised_at)
        call = statement_at(tree(found.path), found.old_raised_at)
        return line in call or not (found.old_raised_at or found.new_raised_at)

    groups: dict[tuple[str, str, tuple[str, str, int] | int], dict[str, Rewording]] = defaultdict(
        dict
    )
    for test in tests:
        if (found := test.rewording) and found.path in outcomes and is_same_call(found):
            where = _string_for(found, tree(found.path)) or found.lines[0]
            groups[found.path, found.pattern, where][test.id] = found
    proposals = []
    for (path, old, where), group in groups.items():
        messages = [each.message for each in group.values()]
        owner, text, number = where if isinstance(where, tuple) else ("", old, -1)
        new = new_pattern(old, messages) if text == old else _the_only(messages)
        if new:
            lines = statement_at(tree(path), next(iter(group.values())).lines[0])
            change = NewMessage(join_id(path, owner), text, number, new) if number >= 0 else None
            proposals.append(Proposal(path, lines, frozenset(group), text, new, change))
    return proposals


def _the_only(messages: list[str]) -> str | None:
    """For an assertion that takes the whole message, and no pattern."""
    return messages[0] if len(set(messages)) == 1 else None


def _string_for(found: Rewording, tree: ast.Module) -> tuple[str, str, int] | None:
    """In the expecting statement, else in a call that led there, else the only one in the file."""
    fitting = [
        (node.lineno, name)
        for node, name in named_strings(tree)
        if found.pattern in _as_patterns(name[1])
    ]
    for line in found.lines:
        lines = statement_at(tree, line)
        if there := [name for at, name in fitting if at in lines]:
            return there[0] if len(there) == 1 else None
    return fitting[0][1] if len(fitting) == 1 else None


def with_updated_messages(
    attempt: Attempt,
    climb: Callable[[frozenset[NewMessage]], Attempt],
    proposals_for: Callable[[Attempt], list[Proposal]],
) -> Attempt:
    """A test shows one reworded error at a time, so this goes on until none is left."""
    tried: set[tuple[str, str, int]] = set()
    while new := {
        each.change: each
        for each in proposals_for(attempt)
        if each.change and each.change[:3] not in tried
    }:
        tried.update(change[:3] for change in new)
        trial = climb(attempt.options.decided.messages.union(new))
        # One string may serve calls whose errors are now worded in several ways.
        unmatched = {
            (found.path, found.pattern)
            for test in trial.verification.tests
            if (found := test.rewording)
        }
        fitting = {
            change
            for change, each in new.items()
            if not any((each.path, form) in unmatched for form in _as_patterns(each.new))
        }
        attempt = (
            trial if len(fitting) == len(new) else climb(attempt.options.decided.messages | fitting)
        )
    return attempt


def _as_patterns(text: str) -> tuple[str, str]:
    return text, f"^{re.escape(text)}$"
