"""Puts a statement's value in parentheses, so that its line can be broken at the top level."""

from migrator.source.layout.statement import Statement


def parenthesized(statement: Statement) -> Statement | None:
    """None unless it is one simple statement whose value has several parts."""
    words = statement.words
    outer = [at for at, word in enumerate(words) if word.bracket is None and not word.is_comment]
    texts = [words[at].text for at in outer]
    if {":", ";"} & set(texts) or any(words[at].starts_line for at in outer):
        return None
    # The scanner has no `==` or `<=`, but only an assignment's `=` stands between spaces.
    signs = [
        at for at in outer[:-1] if words[at].text == "=" and words[at].space and words[at + 1].space
    ]
    if not signs and texts[:1] not in (["return"], ["yield"]):
        return None
    first = max(signs, default=0) + 1
    last = max(at for at, word in enumerate(words) if not word.is_comment)
    if not any(words[at].space for at in outer if at > first) or words[first].text == "from":
        return None
    text = "".join(statement.by_first_lines())
    placed = Statement(text)
    lengths = [len(word.space + word.text) for word in placed.words]
    start, end = sum(lengths[: first + 1]) - len(words[first].text), sum(lengths[: last + 1])
    result = Statement(f"{text[:start]}({text[start:end]}){text[end:]}")
    result.align_like(placed)
    return result


def is_bare_tuple(statement: Statement) -> bool:
    """Whether a comma stands outside brackets, behind any `=`."""
    outer = [word.text for word in statement.words if word.bracket is None]
    return next((text for text in reversed(outer) if text in ",="), "") == ","
