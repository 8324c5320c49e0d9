"""setuptools' `setup.cfg`. `configparser` gives no positions, and drops comments on writing."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from migrator.project.dependencies.formats.pip import read_python_bound, read_requirement
from migrator.project.dependencies.formats.text import (
    Slot,
    Spelled,
    TextDocument,
    indentation,
    lines,
)
from migrator.project.dependencies.model import DependencyError, Inclusion, Notation

_KEY = re.compile(r"([^=:]*?)\s*[=:]\s*")
_GROUPS = {"install_requires": "", "tests_require": "tests"}
_PYTHON_KEYS = ("python_requires", "requires_python")
_PIECE = re.compile(r"[^;\s](?:[^;]*[^;\s])?")

_Value = list[Spelled]  # Its lines. The first is the rest of the key's line, and may be empty.


class SetupCfg(TextDocument):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        for section, key, value in list(self._values()):
            if section in ("options", "metadata") and key in _PYTHON_KEYS:
                spot = value[-1]
                if bound := read_python_bound(spot.code, self.line_of(spot.start)):
                    self.note(bound, spot)
            elif section == "options.extras_require":
                self._read_list(value, key)
            elif section == "options" and key in _GROUPS:
                self._read_list(value, _GROUPS[key])

    def _values(self) -> Iterator[tuple[str, str, _Value]]:
        section, value = "", _Value()
        for start, end, code in lines(self.text):
            indent = indentation(code)
            skipped = len(indent)
            if code[skipped] == ";":
                continue
            if code.startswith("["):
                section, value = code.strip("[]"), []
                continue
            if not indent:
                if not (key := _KEY.match(code)):
                    problem = f"{code} is no setting, and is not indented to go on with one"
                    raise DependencyError(self.line_of(start), problem)
                indent, skipped, value = "    ", key.end(), []
                yield section, key[1].replace("-", "_").lower(), value
            slot = Slot(end, self.newline + indent)
            value.append(Spelled(start + skipped, start + len(code), code[skipped:], slot))

    def _read_list(self, value: _Value, group: str) -> None:
        whole, first = "".join(spot.code for spot in value), value[0]
        if whole.startswith("file:"):
            line, paths = self.line_of(first.start), whole.removeprefix("file:").split(",")
            self.inclusions += [Inclusion(line, path.strip(), group=group) for path in paths]
            return
        # In a value of one line, a semicolon parts requirements; otherwise it starts a marker.
        if len(value) == 1 and ";" in whole:
            ends = ((first.start + piece.end(), piece[0]) for piece in _PIECE.finditer(whole))
            value = [Spelled(end - len(code), end, code, Slot(end, "; ")) for end, code in ends]
        for spot in value:
            line = self.line_of(spot.start)
            if declared := read_requirement(spot.code, line, group):
                self.note(replace(declared, is_removable=line != self.line_of(first.start)), spot)
            if not group:
                self.slot, self.notation = spot.slot, Notation.PIP
