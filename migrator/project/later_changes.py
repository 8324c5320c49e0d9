"""The changes of a file whose migration was then changed again, by a rewrite or by a person."""

from msgspec.structs import replace

from migrator.model.results import Change
from migrator.source.line_diff import changed_blocks
from migrator.source.source import LINE_END


def with_later_changes(
    earlier: list[Change], before: str, migrated: str, after: str, rule: str
) -> list[Change]:
    """Those whose lines are still there, and one of `rule` for each other block that differs."""
    old, middle, new = (LINE_END.split(text) for text in (before, migrated, after))
    blocks, explained, found = changed_blocks(middle, new), set[int](), []
    for change in earlier:
        first, last = change.new_line, change.new_end_line
        if not any(each.old.start < last and first <= each.old.stop for each in blocks):
            shift = sum(len(each.new) - len(each.old) for each in blocks if each.old.stop < first)
            explained.update(range(first + shift - 1, last + shift))
            found.append(replace(change, new_line=first + shift, new_end_line=last + shift))
    touched = {index for each in blocks for index in range(each.new.start - 1, each.new.stop + 1)}
    for was, now in changed_blocks(old, new):
        if touched.intersection(now or [now.start]) and not (now and explained.issuperset(now)):
            first, new_first = was.start + 1, now.start + 1
            found.append(
                Change(rule, first, max(was.stop, first), new_first, max(now.stop, new_first))
            )
    return sorted(found, key=lambda change: (change.line, change.new_line))
