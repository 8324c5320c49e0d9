"""Puts the text that a destination holds, and that ran, in the place of the tool's own."""

from typing import Any

from msgspec.structs import replace

from migrator.model.results import Change, FileResult, Status
from migrator.project.later_changes import with_later_changes
from migrator.project.model import Migration
from migrator.report.html.comparison import Pane
from migrator.report.html.trees import text_of
from migrator.source.line_diff import changed_blocks

BY_HAND = "by hand"  # In the place of a rule.


def as_they_are_held(
    migration: Migration,
) -> tuple[list[FileResult], dict[str, list[dict[str, Any]]]]:
    """With the edits of each file: the tool's lines, the person's, and where those are."""
    files, edits, folder = [], {}, migration.destination
    if folder is None:
        return migration.files, {}
    for file in migration.files:
        held = folder / file.path if folder.is_dir() else folder
        if file.status is Status.KEPT and held.is_file() and (migration.root / file.path).is_file():
            before = file.before or text_of(migration.root / file.path)
            own, after = file.after or before, text_of(held)
            changes = with_later_changes(_in_the_view(file), before, own, after, BY_HAND)
            edits[file.path] = _edits(Pane(file.path, own), Pane(file.path, after))
            file = replace(file, before=before, after=after, changes=changes)
        files.append(file)
    for path in migration.foreign:
        text = text_of(folder / path)
        changes = with_later_changes([], "", "", text, BY_HAND)
        files.append(FileResult(path, Status.KEPT, "", text, changes))
    return files, edits


def _in_the_view(file: FileResult) -> list[Change]:
    """With the lines of a notebook counted through all its cells."""
    old, new = Pane(file.path, file.before), Pane(file.path, file.after)
    return [
        Change(
            each.rule,
            *(old.line(line, each.cell) for line in (each.line, each.end_line)),
            *(new.line(line, each.cell) for line in (each.new_line, each.new_end_line)),
        )
        for each in file.changes
    ]


def _edits(own: Pane, held: Pane) -> list[dict[str, Any]]:
    return [
        {
            "line": min(now.start + 1, len(held.lines)),
            "own": own.lines[was.start : was.stop],
            "held": held.lines[now.start : now.stop],
        }
        for was, now in changed_blocks(own.lines, held.lines)
    ]
