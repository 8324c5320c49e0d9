"""Breaks the lines of a statement inside its brackets, as few and as far out as will do."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from keyword import iskeyword
from typing import NamedTuple

from migrator.source.layout.parentheses import is_bare_tuple, parenthesized
from migrator.source.layout.statement import Indent, Statement, Word
from migrator.source.tokens import CLOSERS, OPENERS

_HANGING_INDENT = 4
# Each break that is tried places the whole statement, so these keep the time linear.
_MOST_WORDS = 600
_MOST_BREAKS = 12
_LEADING_WORDS = ("and", "or", "if", "else", "for")
_OPERATORS = ("+", "-", "*", "/", "%")


class Style(NamedTuple):
    width: int
    newline: str
    indent_unit: str


def wrap(statement: Statement, style: Style) -> Statement:
    """Adds parentheses to a tuple that has none, and to any other value that cannot fit without."""
    everything = range(len(statement.words))
    if len(everything) > _MOST_WORDS or not _excess(statement, style.width, everything):
        return statement
    enclosed = parenthesized(statement)
    _break_lines(statement, style)
    excess = _excess(statement, style.width, everything)
    if enclosed and (excess or is_bare_tuple(statement)):
        _break_lines(enclosed, style)
        remaining = _excess(enclosed, style.width, range(len(enclosed.words)))
        if remaining < excess or not remaining:
            return enclosed
    return statement


def _break_lines(statement: Statement, style: Style) -> None:
    """Leaves a line that no break improves, or that only a comment makes too long."""
    start, width = 0, style.width
    for _ in range(_MOST_BREAKS):
        words, ends = statement.words, statement.place().ends
        over = [at for at, end in enumerate(ends) if end > width and not words[at].is_comment]
        if (first := next((at for at in over if at >= start), None)) is None:
            return
        line = _line_of(words, first)
        excess = _excess(statement, width, range(len(words)))
        trials = []
        for at, cost in _breaks(words, line, first):
            statement.words = _broken(statement, at, style)
            if _excess(statement, width, range(len(words))) < excess:
                # A break that settles the line is worth a little more depth.
                cost += 1.5 * bool(_excess(statement, width, line))
                cost += 3 * bool(_excess(statement, width, range(line.start, at)))
                # Aligned far to the right, arguments read worse than on a line of their own.
                cost += 0.5 * (statement.place().columns[at] > width / 2)
                trials.append((cost, -at, statement.words))
            statement.words = words
        if trials:
            statement.words = min(trials, key=lambda trial: trial[:2])[2]
        else:
            start = line.stop


def _line_of(words: list[Word], at: int) -> range:
    start = next(n for n in range(at, -1, -1) if not n or words[n].starts_line)
    return range(
        start, next((n for n in range(at + 1, len(words)) if words[n].starts_line), len(words))
    )


def _excess(statement: Statement, width: int, among: range) -> int:
    """How far the lines reach past `width`, in all."""
    total = worst = 0
    words, ends = statement.words, statement.place().ends
    if max(ends, default=0) <= width:
        return 0
    for at in among:
        word = words[at]
        if word.starts_line:
            total, worst = total + worst, 0
        if ends[at] - width > worst and not word.is_comment:
            worst = ends[at] - width
    return total + worst


def _breaks(words: list[Word], line: range, first_over: int) -> Iterator[tuple[int, float]]:
    """The words that could start a new line, each with how unwelcome that is."""
    opened = []
    bracket = words[line.start].bracket
    while bracket is not None:  # The line may be long because it is aligned far to the right.
        opened.append(bracket + 1)
        bracket = words[bracket].bracket
    in_lambda = False
    for at in [*opened, *range(line.start + 1, first_over + 1)]:
        word, before = words[at], words[at - 1]
        in_lambda = before.text == "lambda" or (in_lambda and before.text != ":")
        if (
            word.bracket is None
            or word.starts_line
            or word.is_comment
            or word.text in CLOSERS
            or in_lambda
        ):
            continue
        cost = float(words[word.bracket].depth) + 2 * _holds_data(words, word.bracket)
        cost += 1.25 * _is_followed(words, word.bracket)
        if before.text in OPENERS:
            yield at, cost + 0.25
        elif before.text == ",":
            yield at, cost
        elif word.text in _LEADING_WORDS:
            yield at, cost + 0.125
        elif before.text in _OPERATORS and before.space and word.space:
            yield at, cost + 1


def _is_followed(words: list[Word], bracket: int) -> bool:
    """Whether another operand follows on the line that closes a bracket, where it would hide."""
    closing = max(at for at, word in enumerate(words) if word.bracket == bracket)
    rest = takewhile(lambda word: not word.starts_line, words[closing + 1 :])
    texts = [word.text for word in rest if not word.is_comment and word.text not in CLOSERS]
    return "," in texts[:-1] or texts[:1] == ["("]


def _holds_data(words: list[Word], bracket: int) -> bool:
    """Whether a bracket is that of a literal or a subscript, which read best unbroken."""
    callee = words[bracket - 1].text if bracket else ""
    is_call = (callee.isidentifier() and not iskeyword(callee)) or callee in CLOSERS
    return words[bracket].depth > 1 and not (is_call and words[bracket].text == "(")


def _broken(statement: Statement, at: int, style: Style) -> list[Word]:
    """The words, with a new line starting at one of them."""
    words = list(statement.words)
    bracket = words[at].bracket
    assert bracket is not None
    siblings = [n for n, word in enumerate(words) if word.bracket == bracket and word.indent]
    indent: Indent | None
    if at == bracket + 1:
        columns = statement.place().columns
        # The arguments of a header must not line up with its body.
        is_header = any(w.text == ":" and w.bracket is None for w in words[bracket:])
        on_first_line = not any(word.starts_line for word in words[1 : bracket + 1])
        is_deep = is_header and on_first_line and len(style.indent_unit) == _HANGING_INDENT
        indent = Indent(bracket, False, _HANGING_INDENT * (1 + is_deep))
        for n in siblings:
            further = max(columns[n] - columns[at], 0)
            words[n] = replace(words[n], indent=indent._replace(columns=indent.columns + further))
    elif statement.is_hanging(bracket):
        indent = words[siblings[0]].indent if siblings else None
    else:
        indent = Indent(bracket, True, 0)
    if indent:
        words[at] = replace(words[at], indent=indent, added_break=style.newline)
    return words
