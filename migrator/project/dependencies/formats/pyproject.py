"""`pyproject.toml`: the standard lists, and Poetry's tables."""

import re
import tomllib
from collections.abc import Iterator

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from migrator.project.dependencies.formats.text import beside_item, newline, requirement
from migrator.project.dependencies.model import Declarations, Declared, Notation, Slot

# tomllib gives no positions, so these are found in a file that it has accepted.
_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[\w-]+|\n|\S''',
    re.DOTALL,
)
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_STANDARD = {("project", "optional-dependencies"), ("dependency-groups",)}
_Key = tuple[str, ...]


def read(text: str) -> Declarations:
    tomllib.loads(text)
    found = Declarations()
    for key, start, end, in_list in _strings(text):
        found.reads_files |= key == ("project", "dynamic") and "dependencies" in text[start:end]
        is_main = key == ("project", "dependencies")
        declared = slot = None
        if in_list and (is_main or key[:-1] in _STANDARD):
            slot = beside_item(text, start, end)
            group = "" if is_main else ".".join(key)
            declared = requirement(text[start + 1 : end - 1], start + 1, group, slot)
        elif key[:2] == ("tool", "poetry") and not in_list:
            key = key[:-1] if key[-1] == "version" else key
            if key[-2].endswith("dependencies"):
                is_main = key[2] == "dependencies"
                declared = _poetry(text, key[-1], start, end, "" if is_main else key[-3] + key[-2])
                slot = declared.slot if declared else None
        found.slot = slot if is_main and slot else found.slot
        found.declared += filter(None, [declared])
    return found


def _strings(text: str) -> Iterator[tuple[_Key, int, int, bool]]:
    """The whole key of each string value, its offsets, and whether it is an item of a list."""
    table: _Key = ()
    key: list[str] = []
    brackets: list[tuple[str, _Key]] = []  # Those that are open, each with the key of its value.
    in_value = in_header = False
    for token in _TOKEN.finditer(text):
        word = token[0]
        whole = (*(brackets[-1][1] if brackets else table), *key)
        if word == "\n" and not brackets:
            table = tuple(key) if in_header else table
            key, in_value, in_header = [], False, False
        elif word == "[" and not in_value:
            in_header = True
        elif word in ("[", "{"):
            brackets.append((word, whole))
            key, in_value = [], word == "["
        elif word in ("]", "}") and brackets:
            brackets.pop()
            key, in_value = [], True
        elif word == "," and brackets[-1][0] == "{":
            key, in_value = [], False
        elif word == "=":
            in_value = True
        elif in_value and word[0] in "\"'":
            yield whole, *token.span(), bool(brackets) and brackets[-1][0] == "["
        elif not in_value and word[0] not in "#.]\n":
            key.append(word.strip("\"'"))


def _poetry(text: str, name: str, start: int, end: int, group: str) -> Declared | None:
    versions = text[start + 1 : end - 1].strip()
    if short := re.fullmatch(r"([\^~]?)\s*(\d+)((?:\.\d+)*)", versions):
        operator, major, rest = short.groups()
        fixed = [major, *rest.split(".")[1:2]][: 1 if operator == "^" and major != "0" else 2]
        versions = f">={major}{rest},=={'.'.join(fixed)}.*" if operator else f"=={versions}"
    elif versions[:1].isdigit():
        versions = f"=={versions}"
    line_start = text.rfind("\n", 0, start) + 1
    rest_of_line = _REST_OF_LINE.match(text, end)
    key = re.compile(rf"""[ \t]*["']?({re.escape(name)})["']?\s*=""").match(text, line_start)
    try:
        admitted = SpecifierSet("" if versions == "*" else versions)
    except InvalidSpecifier:
        return None
    assert rest_of_line
    slot = Slot(rest_of_line.end(), newline(text), notation=Notation.POETRY)
    return Declared(
        canonicalize_name(name),
        admitted,
        key.span(1) if key else (start, start),
        (start + 1, end - 1),
        Notation.POETRY,
        group,
        slot if key else None,
        "" if key else "it is spread over several lines",
    )
