"""A conda `environment.yml`, with its list for pip."""

import re

from msgspec.structs import replace
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from migrator.project.dependencies.formats.text import indentation, lines, newline, requirement
from migrator.project.dependencies.model import Declarations, Declared, Notation, Slot

_ITEM = re.compile(r"""(\s*-\s+)(["']?)(.*)\2""")
_BUILD = re.compile(r"(?<=[\w*])[= ]\w.*")
_NAME = re.compile(r"(?:[\w/.-]+::)?([\w.-]+)\s*(.*)")


def read(text: str) -> Declarations:
    found = Declarations(is_environment=True)
    line_end = newline(text)
    is_inside, pip_depth, last = False, None, None
    for start, end, code in lines(text):
        item = _ITEM.fullmatch(code)
        depth = len(indentation(code))
        if not item and not depth:
            is_inside = code.rstrip(": ") == "dependencies"
        if not item or not is_inside:
            continue
        slot = Slot(end, line_end + item[1])
        if pip_depth is not None and depth > pip_depth:
            found.pip_slot = slot
            declared = requirement(item[3], start + item.start(3), "", slot)
        elif item[3].startswith("pip:"):
            pip_depth, declared = depth, None
            if item[3] == "pip:":
                found.pip_slot = Slot(end, f"{line_end}{' ' * len(item[1])}- ")
        else:
            last = found.slot = replace(slot, notation=Notation.CONDA)
            declared = _package(item[3], start + item.start(3), last)
        found.declared += filter(None, [declared])
    if last and pip_depth is None:
        has_pip = any(declared.name == "pip" for declared in found.declared)
        opening = f"{last.before}pip" * (not has_pip) + f"{last.before}pip:"
        margin = " " * (len(last.before) - len(line_end))
        found.pip_slot = Slot(last.offset, f"{line_end}{margin}- ", opening=opening)
    return found


def _package(code: str, offset: int, slot: Slot) -> Declared | None:
    parts = _NAME.fullmatch(code)
    if parts is None:
        return None
    versions = _BUILD.sub("", parts[2])
    if bare := re.fullmatch(r"=?\s*(\d[\w.]*?)\.?\*?", versions):
        versions = f"=={bare[1]}.*"
    try:
        admitted = SpecifierSet(versions)
    except InvalidSpecifier:
        return None
    name_end = offset + parts.end(1)
    spans = (offset + parts.start(1), name_end), (name_end, offset + len(code))
    return Declared(canonicalize_name(parts[1]), admitted, *spans, Notation.CONDA, slot=slot)
