"""Finds values in a TOML document, and adds to it in its own style."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import AoT, Item, String, Table

Key = tuple[str | int, ...]  # The way from the top of a document to a value.
_ENDS_IN_COMMENT = re.compile(r"\n\s*#[^\n]*\s*\]$")
_MARK = re.compile(r"\0(\d+)\0")


def matching(table: Any, pattern: Sequence[str], above: Key = ()) -> Iterator[tuple[Key, Any]]:
    """A `*` in `pattern` stands for any name."""
    if not pattern:
        yield above, table
    elif isinstance(table, Mapping):
        for name in table:
            if pattern[0] in ("*", name):
                yield from matching(table[name], pattern[1:], (*above, name))


def lines_of(text: str, keys: Sequence[Key]) -> dict[Key, int]:
    """tomlkit keeps no positions. It does keep the layout, so a marked copy shows them."""
    copy = tomlkit.parse(text)
    for number, key in enumerate(keys):
        holder: Any = copy
        for name in key[:-1]:
            holder = holder[name]
        item, mark = holder[key[-1]], f"\0{number}\0"
        if isinstance(key[-1], int):
            holder[key[-1]] = String(item.type, item, mark + item.as_string(), item.trivia)
        elif written := _first_written(item):
            written[0].trivia.indent += mark
    found = dict.fromkeys(keys, 1)
    for line, marked in enumerate(copy.as_string().split("\n"), 1):
        found |= {keys[int(number)]: line for number in _MARK.findall(marked)}
    return found


def string_like(model: Any, text: str) -> String:
    """In the quotes of `model`, where they can hold it."""
    is_literal = isinstance(model, String) and model.type.is_literal() and "'" not in text
    return tomlkit.string(text, literal=is_literal)


def insert_item(array: Any, index: int, item: Item | str) -> None:
    # After an item that only lines of comment follow, tomlkit leaves out the comma.
    is_before_comment = 0 < index == len(array) and _ENDS_IN_COMMENT.search(array.as_string())
    array.insert(index - bool(is_before_comment), item)


def insert_entry(table: Any, before: Sequence[str], name: str, value: Item) -> None:
    """Puts it after the last of the entries `before` that is written as `name = value`.

    tomlkit would append it, below any comment that introduces the next table.
    """
    anchors = [table[each] for each in before if each in table and is_entry(table[each])]
    if isinstance(table, Table) and not table.is_super_table():
        anchors.insert(0, table)
    if not anchors or not is_entry(value) or isinstance(table, tomlkit.items.InlineTable):
        table[name] = value
        return
    trivia, own = anchors[-1].trivia, value.trivia
    indent = "" if anchors[-1] is table else trivia.indent
    line = f"{indent}{name} = {value.as_string()}{own.comment_ws}{own.comment}"
    trivia.trail += f"{line}\n" if trivia.trail.endswith("\n") else f"\n{line}"


def is_entry(value: Any) -> bool:
    return isinstance(value, Item) and not isinstance(value, Table | AoT)


def _first_written(item: Any) -> list[Item]:
    """What starts on the first line of `item`, if anything: a table need not have a header."""
    if is_entry(item) or (isinstance(item, Table) and not item.is_super_table()):
        return [item]
    parts = item.values() if isinstance(item, Mapping) else item if isinstance(item, AoT) else ()
    return [first for part in parts for first in _first_written(part)][:1]
