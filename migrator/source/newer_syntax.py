"""Lets this Python's `ast` read syntax from newer versions, with all code in its place.

    def f[T](x): ...       def f(   x): ...
    type Pair[T] = ...     _  . Pair[0] = ...
    f"{row["id"]}!"        _( row["id"],  )
    except A, B:           except A| B:

The masked text serves analysis only. Edits are made to the original.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import groupby, takewhile

from migrator.source.tokens import CLOSERS, OPENERS, Token, scan

# libcst's parser can crash the process on deeper trees, so `ast` measures them first. It does
# not see type parameters, whose depth is bounded by their number of tokens instead.
_MAX_DEPTH = 1000
_MAX_TYPE_PARAMETER_TOKENS = 500

_Edit = tuple[int, str]  # Overwrites as many characters as it has, from an offset.


def mask_newer_syntax(text: str) -> str | None:
    """Text that `ast` parses, equal to `text` in its lines and their lengths in characters.

    None if `text` is not valid in a newer Python either.
    """
    masked = _mask(text)
    tree = _parse(masked) if masked != text else None
    if tree is None or _depth(tree) > _MAX_DEPTH or not _libcst_accepts(text):
        return None
    return masked


def _mask(text: str) -> str:
    tokens = list(_code_tokens(text))
    edits = list(_string_edits(text, tokens))
    for index, token in enumerate(tokens):
        if token.text in ("def", "class", "type"):
            edits += _definition_edits(text, tokens, index)
        elif token.text == "except":
            edits += _except_edits(tokens, index)
    characters = list(text)
    for start, replacement in edits:
        characters[start : start + len(replacement)] = replacement
    return "".join(characters)


def _code_tokens(text: str) -> Iterator[Token]:
    """All tokens but comments and line ends inside brackets, with a line end after the last."""
    depth = 0
    for token in scan(text):
        depth += (token.text in OPENERS) - (token.text in CLOSERS)
        if token.kind != "comment" and not (token.kind == "newline" and depth > 0):
            yield token
    yield Token("newline", "", len(text), len(text))


def _string_edits(text: str, tokens: list[Token]) -> Iterator[_Edit]:
    for is_string, group in groupby(tokens, lambda token: token.kind == "string"):
        if not is_string:
            continue
        parts = list(group)
        start, end = parts[0].start, parts[-1].end
        fields = [field for part in parts for field in part.fields]
        if (fields or parts[0].text[0] in "tT") and not _parse(f"({text[start:end]})"):
            yield _blank(text, start, end)
            yield start, "_("
            yield end - 1, ")"
            for first, last in fields:
                yield first - 1, " " + _mask(f"({text[first:last]})")[1:-1]
                if text[last] not in "\r\n":
                    yield last, ","


def _definition_edits(text: str, tokens: list[Token], index: int) -> Iterator[_Edit]:
    if index + 3 >= len(tokens) or tokens[index + 1].kind != "name":
        return
    keyword, opener = tokens[index], tokens[index + 2]
    is_alias = keyword.text == "type"
    if is_alias:
        starts_statement = (
            index == 0 or tokens[index - 1].kind == "newline" or tokens[index - 1].text in ":;"
        )
        if not starts_statement or tokens[index + 1].text in ("in", "is", "if", "and", "or"):
            return
        yield keyword.start, "_  ."
    if opener.text != "[" or (closing := _closing_index(tokens, index + 2)) is None:
        return
    closer, following = tokens[closing], tokens[closing + 1]
    if is_alias:
        yield _blank(text, opener.end, closer.start)
        yield tokens[index + 3].start, "0"
    elif following.text == "(":
        yield _blank(text, opener.start, following.end)
        yield opener.start, "("
    else:
        yield _blank(text, opener.start, closer.end)
        yield opener.start, "("
        yield closer.start, ")"


def _closing_index(tokens: list[Token], opening: int) -> int | None:
    depth = 0
    for index in range(opening, min(len(tokens), opening + _MAX_TYPE_PARAMETER_TOKENS)):
        depth += (tokens[index].text in OPENERS) - (tokens[index].text in CLOSERS)
        if depth == 0:
            return index
    return None


def _except_edits(tokens: list[Token], index: int) -> Iterator[_Edit]:
    rest = (tokens[i] for i in range(index + 1, len(tokens)))
    clause = list(takewhile(lambda token: token.text != ":" and token.kind != "newline", rest))
    # `except E, error:` is Python 2 far more often than it is two classes.
    if clause and clause[-1].text[0].isupper() and all(t.text not in OPENERS for t in clause):
        yield from ((token.start, "|") for token in clause if token.text == ",")


def _blank(text: str, start: int, end: int) -> _Edit:
    return start, re.sub(r"[^\r\n]", " ", text[start:end])


def _parse(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _depth(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [child for node in level for child in ast.iter_child_nodes(node)]
    return depth


def _libcst_accepts(text: str) -> bool:
    import libcst

    try:
        libcst.parse_module(text)
    except (libcst.ParserSyntaxError, libcst.CSTValidationError, RecursionError, TypeError):
        return False
    return True
