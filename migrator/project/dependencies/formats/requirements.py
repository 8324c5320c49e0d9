"""pip's files of requirements and of constraints."""

import re

from msgspec.structs import replace

from migrator.project.dependencies.formats.pip import read_inclusion, read_requirement
from migrator.project.dependencies.formats.text import Slot, Spelled, TextDocument, without_comment
from migrator.project.dependencies.model import Notation

_CONTINUATION = re.compile(r"\\(?:\r\n?|\n)")
_LOGICAL_LINE = re.compile(r"([ \t]*+)(#[^\r\n]*|(?:\\(?:\r\n?|\n)|[^\r\n])*)")
_OPTIONS = re.compile(r"\s--")


class RequirementsFile(TextDocument):
    is_environment = True

    def __init__(self, text: str) -> None:
        super().__init__(text)
        codes = [(line, without_comment(line[2])) for line in _LOGICAL_LINE.finditer(text)]
        # With one hash in the file, pip wants one for every requirement.
        is_locked = any("--hash" in code for _, code in codes)
        for line, code in codes:
            start, code = line.start(2), _OPTIONS.split(code)[0].rstrip("\\\r\n\t ")
            joined, number = _CONTINUATION.sub("", code), self.line_of(start)
            if inclusion := read_inclusion(joined, number):
                self.inclusions.append(inclusion)
            elif code and (declared := read_requirement(joined, number)):
                if is_locked:
                    obstacle = "the file is locked with hashes"
                    declared = replace(declared, obstacle=obstacle, takes_neighbours=False)
                slot = Slot(line.end(), self.newline + line[1])
                self.note(declared, Spelled(start, start + len(code), joined, slot))
        if not is_locked and not text.rstrip().endswith("\\"):
            end = self.end_of_line(len(text.rstrip()))
            self.slot = Slot(end, self.newline) if text.strip() else Slot(0, "", self.newline)
            self.notation = Notation.PIP
