"""Decides what changes in one dependency file, and what is left for a person."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator

from msgspec import Struct, field
from packaging.specifiers import SpecifierSet

from migrator.project.dependencies import versions
from migrator.project.dependencies.formats.text import lines
from migrator.project.dependencies.model import Declarations, Declared, Notation, Slot
from migrator.project.dependencies.versions import COMPANIONS, RELEASE, SUPPORTED, TENSORFLOW

_SKIP = re.compile(r"#\s*migrator:\s*skip\b")
# A pin, a wheel or a checkout of TensorFlow, in whatever way it is written.
_MENTION = re.compile(
    r"""(?i)(?<![\w.-])tensorflow(?:[-_][cg]pu|%s|\{\w*\})?(?:\[[\w,-]*\])?"""
    r"""(?:["']?\s*\(?(?:[<>=~!]=|[<>@]|=(?!\s*["']?[a-z]))|-[01]\.\d|["']\s*[+%]|\.git@| 1\.\d)"""
)
_SPACED = re.compile(r"[<>=~!]+ ")
_ON_CONDA = ("tensorflow", "tensorboard", "tf-keras")


class Replacement(Struct, frozen=True):
    start: int
    end: int
    text: str


class Problem(Struct, frozen=True):
    offset: int
    cause: str
    message: str


class DependencyPlan(Struct):
    replacements: list[Replacement] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def tensorflow_in(declarations: Declarations) -> list[Declared]:
    return [declared for declared in declarations.declared if declared.name in TENSORFLOW]


def admits(declared: Declared, wanted: str) -> bool:
    return not (declared.versions & SpecifierSet(wanted)).is_unsatisfiable()


def unread_mentions(text: str, declarations: Declarations) -> list[int]:
    """Where the file seems to pin TensorFlow in a way that its reader did not follow."""
    starts = sorted(declared.name_span[0] for declared in declarations.declared)
    found = []
    for start, end, code in lines(text):
        for mention in () if _SKIP.search(text, start, end) else _MENTION.finditer(code):
            offset = start + mention.start()
            index = bisect_right(starts, offset)
            if not index or starts[index - 1] != offset:
                found.append(offset)
    return found


def plan_file(text: str, declarations: Declarations, needs: Collection[str]) -> DependencyPlan:
    """`needs` are the packages that this file has to declare."""
    plan = DependencyPlan()
    skipped = [
        edge
        for start, end, _ in lines(text)
        if _SKIP.search(text, start, end)
        for edge in (start, end)
    ]
    for declared in declarations.declared:
        if bisect_right(skipped, declared.name_span[0]) % 2 == 0:
            _renew(text, declared, plan)
    for offset in unread_mentions(text, declarations):
        message = f"this pin of TensorFlow cannot be rewritten; make it tensorflow{SUPPORTED}"
        plan.problems.append(Problem(offset, "unwritable", message))
    _add(declarations, needs, plan)
    return plan


def _renew(text: str, declared: Declared, plan: DependencyPlan) -> None:
    name, offset = declared.name, declared.name_span[0]
    if name not in TENSORFLOW and name not in COMPANIONS:
        if conflict := _conflict(declared):
            plan.problems.append(Problem(offset, "conflict", conflict))
        return
    new_name, wanted = _renewed(declared)
    if (new_name, wanted) == (name, None):
        return
    if declared.obstacle:
        advice = f"make it {new_name}{wanted or declared.versions}"
        message = f"{name}{declared.versions} is not rewritten, as {declared.obstacle}; {advice}"
        plan.problems.append(Problem(offset, "unwritable", message))
        return
    if new_name != name:
        plan.replacements.append(Replacement(*declared.name_span, new_name))
    if wanted:
        start, end = declared.versions_span
        if _SPACED.match(text, start, end):
            wanted = re.sub(r"(?<=[<=])(?=\d)", " ", wanted).replace(",", ", ")
        plan.replacements.append(Replacement(*declared.versions_span, wanted))


def _renewed(declared: Declared) -> tuple[str, str | None]:
    """Its name from now on, and its versions if they have to change."""
    name = declared.name
    if name in COMPANIONS:
        return name, None if admits(declared, COMPANIONS[name]) else COMPANIONS[name]
    is_conda = declared.notation is Notation.CONDA
    is_fine = admits(declared, SUPPORTED) and not (declared.versions and admits(declared, "<2"))
    if is_fine and (is_conda or name != "tensorflow-gpu"):
        return name, None
    if name.endswith("-gpu") and not is_conda:
        # On PyPI that package now refuses to install. Poetry has no extras in a name.
        name = "tensorflow[and-cuda]" if declared.notation is Notation.PIP else "tensorflow"
    elif name in ("tf-nightly", "tensorflow-macos"):
        name = "tensorflow"
    if is_fine and declared.versions:
        return name, None
    # conda's builds lag behind, so an exact release may not exist there.
    is_exact = not is_conda and any(each.operator in ("==", "~=") for each in declared.versions)
    return name, versions.EXACT if is_exact else SUPPORTED


def _conflict(declared: Declared) -> str:
    name, pin = declared.name, f"{declared.name}{declared.versions}"
    if (wanted := versions.REQUIRED.get(name)) and not admits(declared, wanted):
        return f"{pin} cannot live with TensorFlow {RELEASE}, which needs {name}{wanted}; change it"
    if (wanted := versions.BUILT.get(name)) and not admits(declared, wanted):
        return f"{pin} has no build for a Python that TensorFlow {RELEASE} runs on; raise the pin"
    if (wanted := versions.ADD_ONS.get(name)) and not admits(declared, wanted):
        return f"{pin} is built on an older TensorFlow; move the code to {name}{wanted}"
    if name in versions.OLD_PARTS and not admits(declared, SUPPORTED):
        return f"{pin} is a part of the old TensorFlow; remove it"
    return ""


def _add(declarations: Declarations, needs: Collection[str], plan: DependencyPlan) -> None:
    """Beside TensorFlow, so that who installs without it does not get it through tf-keras."""
    present = {(declared.group, declared.name) for declared in declarations.declared}
    for group, offset, slot in _places(declarations):
        missing = [name for name in needs if not {(group, name), ("", name)} & present]
        present.update((group, name) for name in missing)
        slots = {name: _slot_for(name, slot, declarations) for name in missing}
        opened: set[Slot] = set()
        for name in sorted(missing, key=lambda name: (slots[name] != slot, name != "tensorflow")):
            if place := slots[name]:
                text = place.opening * (place not in opened) + place.before
                text += _spell(name, place.notation) + place.after
                plan.replacements.append(Replacement(place.offset, place.offset, text))
                opened.add(place)
        if left := [_spell(name, Notation.PIP) for name in missing if not slots[name]]:
            message = f"the migrated code needs {' and '.join(left)}; add that to this file"
            plan.problems.append(Problem(offset, "missing", message))


def _places(declarations: Declarations) -> Iterator[tuple[str, int, Slot | None]]:
    pins = sorted(tensorflow_in(declarations), key=lambda pin: (bool(pin.group), not pin.slot))
    for pin in pins:
        if pin.slot or not declarations.slot:
            yield pin.group, pin.name_span[0], pin.slot
        else:
            yield "", pin.name_span[0], declarations.slot
    if not pins:
        yield "", 0, declarations.slot


def _slot_for(name: str, slot: Slot | None, declarations: Declarations) -> Slot | None:
    is_for_pip = slot and slot.notation is Notation.CONDA and name not in _ON_CONDA
    return declarations.pip_slot if is_for_pip else slot


def _spell(name: str, notation: Notation) -> str:
    wanted = SUPPORTED if name == "tensorflow" else COMPANIONS.get(name, "")
    return f'{name} = "{wanted or "*"}"' if notation is Notation.POETRY else name + wanted
