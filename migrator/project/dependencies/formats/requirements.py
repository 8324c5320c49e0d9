"""Files with one requirement a line: `requirements.txt` and `setup.cfg`."""

import re

from migrator.project.dependencies.formats.text import indentation, lines, newline, requirement
from migrator.project.dependencies.model import Declarations, Slot

_OPTIONS = re.compile(r"\s--|\\$")
_KEY = re.compile(r"([\w.-]+)\s*[=:]\s*")
_LISTS = {"install_requires": "", "tests_require": "tests"}


def read(text: str) -> Declarations:
    found = Declarations(is_environment=True)
    line_end = newline(text)
    # With one hash in the file, pip wants one for every requirement.
    is_locked = any("--hash" in code for _, _, code in lines(text))
    for start, end, code in lines(text):
        is_continued = code.endswith("\\")
        obstacle = "the file is locked with hashes" if is_locked else ""
        obstacle = obstacle or ("it goes on in the next line" if is_continued else "")
        slot = None if obstacle else Slot(end, line_end + indentation(code))
        if declared := requirement(_OPTIONS.split(code)[0], start, "", slot, obstacle):
            found.declared.append(declared)
    if not is_locked and not text.rstrip().endswith("\\"):
        end = len(text.rstrip())
        found.slot = Slot(end, line_end) if end else Slot(0, "", line_end)
    return found


def read_setup_cfg(text: str) -> Declarations:
    found = Declarations()
    line_end = newline(text)
    section, group = "", None
    for start, end, code in lines(text):
        indent, skipped = indentation(code), 0
        if code.lstrip().startswith(";"):
            continue
        if code.startswith("["):
            section, group = code.strip("[]"), None
            continue
        if not indent and (key := _KEY.match(code)):
            name, indent, skipped = key[1].replace("-", "_"), "    ", key.end()
            group = _LISTS.get(name) if section == "options" else None
            group = name if section == "options.extras_require" else group
        if group is None:
            continue
        if code[skipped:].strip().startswith("file:"):
            found.reads_files, group = True, None
            continue
        slot = Slot(end, line_end + indent)
        found.slot = found.slot if group else slot
        # On the line of its key, a semicolon parts requirements; in a list, it starts a marker.
        obstacle = "it shares its line with others" if skipped and ";" in code else ""
        if declared := requirement(code[skipped:], start + skipped, group, slot, obstacle):
            found.declared.append(declared)
    return found
