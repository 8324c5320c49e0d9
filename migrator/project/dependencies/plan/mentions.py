"""Pins of TensorFlow that no reader understood, such as computed ones."""

import re
from collections import Counter

from migrator.project.dependencies.formats.text import LINE_END, without_comment
from migrator.project.dependencies.model import Document, Notation, Problem
from migrator.project.dependencies.plan.draft import Draft, tensorflow_in
from migrator.project.dependencies.versions import SUPPORTED

_SKIP = re.compile(r"#\s*migrator:\s*skip\b")
# A pin, a wheel or a checkout of TensorFlow, in whatever way it is written.
_MENTION = re.compile(
    r"""(?i)(?<![\w.-])tensorflow(?:[-_][cg]pu|%s|\{\w*\})?(?:\[[\w,-]*\])?"""
    r"""(?!["']?\s*\(?[>=~]=?\s*2\.)"""
    r"""(?:["']?\s*\(?(?:[<>=~!]=|[<>@]|=(?!\s*["']?[a-z]))|-[01]\.\d|["']\s*[+%]|\.git@| 1\.\d)"""
)


def skipped_lines(text: str) -> set[int]:
    return {number for number, line in enumerate(LINE_END.split(text), 1) if _SKIP.search(line)}


def unread_mentions(document: Document) -> list[int]:
    """The lines that seem to pin TensorFlow more often than was read there."""
    read = Counter(
        pin.line
        for pin in tensorflow_in(document.declared)
        if pin.written or pin.notation is Notation.POETRY
    )
    return [
        number
        for number, line in enumerate(LINE_END.split(document.text), 1)
        if len(_MENTION.findall(without_comment(line))) > read[number] and not _SKIP.search(line)
    ]


def report_mentions(draft: Draft) -> None:
    message = f"this pin of TensorFlow cannot be rewritten; make it tensorflow{SUPPORTED}"
    lines = unread_mentions(draft.document)
    draft.plan.problems += [Problem(line, "unwritable", message) for line in lines]
