"""Writes the patterns that `--update-messages` accepted."""

import ast
from collections.abc import Iterator

from migrator.analysis.tests.literals import named_strings
from migrator.model.ids import (
    join_id,
)
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.findings.changed_message import ChangedMessage
from migrator.source.edits import replace


class UpdatedMessage(Rule):
    name = "updated-message"
    summary = "With `--verify --update-messages`, expects an error in its new words."
    why_safe = (
        "The same call raised the same class of error on both versions, and the new pattern is no "
        "less specific than the old. Review each: only a person can tell that it is the same error."
    )
    tensorflow = False
    before = ChangedMessage.before
    after = before.replace("flat_sequence must be a sequence", "it is not a sequence")

    def apply(self, file: File) -> Iterator[Rewrite]:
        path = file.module.path
        new = {each[:3]: each.new for each in file.options.decided.messages}
        for node, (owner, text, number) in named_strings(file.module.tree) if new else ():
            if pattern := new.get((join_id(path, owner), text, number)):
                yield Rewrite.of(replace(file.source, node, _spelled(pattern, node, file)))


def _spelled(text: str, node: ast.Constant, file: File) -> str:
    """In the file's own quotes, and in ASCII, which every encoding can hold."""
    own = file.source.code(node)[-1]
    quote = next((each for each in (own, '"', "'") if each not in text), None)
    if quote and text.isascii() and text.isprintable() and not text.endswith("\\"):
        return "r" * ("\\" in text) + quote + text + quote
    return ascii(text)
