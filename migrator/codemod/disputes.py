"""Asks about code that means one thing on TensorFlow 1 and another on 2."""

import re

from migrator.model.past import Past, Recollection
from migrator.model.results import FileResult, Finding, Status
from migrator.planning.dialect import EVERY_LINE, Reading
from migrator.source.line_marks import mark_of, marks_of
from migrator.source.source import split_lines

RULE = "version"
_IS_IMPORT = re.compile(r"\s*(import |from |if __package__|sys\.path|(def |class )?_tf1_)")


def unsettled(one: FileResult, other: FileResult, why: str) -> FileResult:
    """The file as it was, so that it never looks migrated when it is not."""
    line = next(iter(_disputed(one, other)), one.changes[0].line)
    message = (
        f"this file means one thing on TensorFlow 1 and another on 2, and {why}. "
        "It is left as it was: pass --from tf1 or --from tf2"
    )
    result = FileResult(one.path, Status.UNCHANGED, one.before, one.before)
    result.findings, result.judged = [Finding(line, RULE, message)], Recollection(Past.ASKED)
    return result


def doubts(as_old: FileResult, result: FileResult, reading: Reading) -> list[Finding]:
    """For a file of which the rest is TensorFlow 2."""
    doubted = reading.doubted
    message = (
        f"this line means one thing on TensorFlow 1 and another on 2, and {reading.doubt}. "
        "The line is left as it is: migrate this file with --from tf1 or --from tf2"
    )
    lines = split_lines(result.before)
    return [
        Finding(line, RULE, message)
        for line in _disputed(as_old, result)
        if doubted == EVERY_LINE or mark_of("".join(lines[line - 1 : line])) in doubted
    ]


def _disputed(one: FileResult, other: FileResult) -> list[int]:
    """The original's lines that `one` changes, and `other` not in the same way."""
    written, agreed = split_lines(one.after), marks_of(split_lines(other.after))
    uses, imports = set[int](), set[int]()
    changed_by_other = {change.line for change in other.changes}
    for change in one.changes if one.after != other.after else ():
        text = written[change.new_line - 1 : change.new_end_line]
        if change.line not in changed_by_other or not marks_of(text) <= agreed:
            is_import = _IS_IMPORT.match("".join(text)) or not marks_of(text)
            (imports if is_import else uses).add(change.line)
    # An import mostly changes for the sake of a use, which shows more.
    return sorted(uses or imports)
