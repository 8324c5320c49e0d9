"""A conda `environment.yml`, with its list for pip."""

import re
from collections.abc import Iterator

import yaml
from msgspec.structs import replace
from packaging.ranges import VersionRange
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from migrator.project.dependencies.formats.pip import read_inclusion, read_requirement, spaced_like
from migrator.project.dependencies.formats.text import Slot, Spelled, TextDocument
from migrator.project.dependencies.model import (
    Declared,
    DependencyError,
    DependencyPlan,
    NewRequirement,
    Notation,
    Renewal,
)

_PACKAGE = re.compile(
    r"(?P<channel>[\w/:.-]+::)?(?P<name>[\w.-]++)(?P<gap>\s*)"
    r"(?:(?P<versions>[<>=~!\d*].*?(?<=[\w*]))(?:[= ]+(?P<build>[\w*][\w*.+]*))?)?"
)
_PREFIX = re.compile(r"=?\s*(\d[\w.]*?)\.?\*?")
_DASH = re.compile(r"(?<![^\r\n]) *-(?: +|(?=[\r\n]))")


class CondaFile(TextDocument):
    is_environment = True

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._pip_slot: Slot | None = None
        try:
            root = yaml.compose(text, yaml.SafeLoader)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
            raise DependencyError(self.line_of(mark.index) if mark else 1, problem) from error
        self._root, self._packages = root, _list_under(root, "dependencies")
        if self._packages is None:
            return
        self.notation = None if getattr(root, "flow_style", False) else Notation.CONDA
        for item in self._packages.value:
            if (for_pip := _list_under(item, "pip")) is not None:
                self._read_pip_list(for_pip)
            elif isinstance(item, yaml.ScalarNode) and item.value:
                self.slot = self._slot_after(item)
                self._note(_package(item.value, self.line_of(item.start_mark.index)), item)
        if self.slot is None:
            self.notation = None
        elif self._pip_slot is None:
            self._pip_slot = self._new_pip_list(self.slot)

    def renewed(self, declared: Declared, renewal: Renewal) -> str:
        if declared.notation is Notation.PIP:
            return super().renewed(declared, renewal)
        parts = _parts(self.spots[declared].code)
        name = parts["name"] if renewal.name == declared.name else renewal.name
        versions = parts["versions"] if renewal.versions is None else renewal.versions
        versions = spaced_like(parts["versions"], versions).replace(", ", ",")
        return f"{parts['channel']}{name}{parts['gap']}{versions}".rstrip()

    def slot_for(self, addition: NewRequirement) -> Slot | None:
        is_for_pip = addition.notation is Notation.PIP and not addition.beside
        return self._pip_slot if is_for_pip else super().slot_for(addition)

    def edited(self, plan: DependencyPlan) -> str:
        if (text := self._without_brackets()) == self.text:
            return super().edited(plan)
        plain = CondaFile(text)
        twin = dict(zip(self.declared, plain.declared, strict=True))
        return plain.edited(
            DependencyPlan(
                {twin[declared]: renewal for declared, renewal in plan.renewed.items()},
                [twin[declared] for declared in plan.removed],
                [replace(each, beside=each.beside and twin[each.beside]) for each in plan.added],
            )
        )

    def _read_pip_list(self, items: yaml.SequenceNode) -> None:
        for item in items.value:
            if isinstance(item, yaml.ScalarNode) and item.value:
                line, self._pip_slot = self.line_of(item.start_mark.index), self._slot_after(item)
                self.inclusions += filter(None, [read_inclusion(item.value, line)])
                declared = read_requirement(item.value, line)
                self._note(declared and replace(declared, is_removable=len(items.value) > 1), item)

    def _note(self, declared: Declared | None, item: yaml.ScalarNode) -> None:
        if declared is None:
            return
        if self.notation is None:
            obstacle = "the whole file is in braces"
            declared = replace(declared, obstacle=obstacle, takes_neighbours=False)
        start = item.start_mark.index
        if not self.text[start - item.start_mark.column : start].strip():
            declared = replace(declared, is_removable=False)  # Its dash would stay.
        quote = item.style if item.style in ("'", '"') else ""
        span = start, item.end_mark.index
        self.note(declared, Spelled(*span, item.value, self._slot_after(item), quote))

    def _slot_after(self, item: yaml.Node) -> Slot:
        start = item.start_mark.index
        dashes = _DASH.findall(self.text, 0, start) or ["-"]
        # An item may stand on the line below its dash.
        margin = dashes[-1] if dashes[-1].endswith(" ") else f"{dashes[-1]} "
        return Slot(self.end_of_line(item.end_mark.index), self.newline + margin)

    def _new_pip_list(self, last: Slot) -> Slot:
        has_pip = any(declared.name == "pip" for declared in self.declared)
        opening = f"{last.before}pip" * (not has_pip) + f"{last.before}pip:"
        margin = " " * (len(last.before) - len(self.newline))
        return Slot(last.offset, f"{self.newline}{margin}- ", openings=((last.offset, opening),))

    def _without_brackets(self) -> str:
        """The text with its first list in brackets spelled one item to a line."""
        assert self._packages
        for_pip = (_list_under(item, "pip") for item in self._packages.value)
        for items in filter(None, (self._packages, *for_pip)):
            if items.flow_style and items.value:
                start = len(self.text[: items.start_mark.index].rstrip())
                key_line = self.text[:start].splitlines()[-1]
                margin = " " * (len(key_line) - len(key_line.lstrip(" -")) + 2)
                block = "".join(self.newline + margin + line for line in self._as_block(items))
                return self.text[:start] + block + self.text[items.end_mark.index :]
        return self.text

    def _as_block(self, items: yaml.SequenceNode) -> Iterator[str]:
        for item in items.value:
            if (for_pip := _list_under(item, "pip")) is not None:
                yield "- pip:"
                yield from (f"  {line}" for line in self._as_block(for_pip))
            else:
                rest = self.text[item.end_mark.index : self.end_of_line(item.end_mark.index)]
                comment = rest.lstrip(",") if rest.lstrip(", ").startswith("#") else ""
                yield f"- {self.text[item.start_mark.index : item.end_mark.index]}{comment}"


def _list_under(node: yaml.Node | None, key: str) -> yaml.SequenceNode | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    lists = (value for name, value in pairs if name.value == key)
    return next((value for value in lists if isinstance(value, yaml.SequenceNode)), None)


def _parts(code: str) -> dict[str, str]:
    found = _PACKAGE.fullmatch(code)
    return found.groupdict("") if found else {}


def _package(code: str, line: int) -> Declared | None:
    if not (parts := _parts(code)):
        return None
    versions = VersionRange.empty()
    try:
        for choice in parts["versions"].split("|"):
            prefix = _PREFIX.fullmatch(choice)
            clauses = f"=={prefix[1]}.*" if prefix else choice if choice.strip("=*") else ""
            versions |= SpecifierSet(re.sub(r"([<>]=?[\d.]*\d)\.?\*", r"\1", clauses)).to_range()
    except ValueError:
        versions = VersionRange.full()  # conda admits versions that pip does not, such as 1.1.1d.
        if not parts["build"]:
            return None
    name, written = canonicalize_name(parts["name"]), parts["versions"].replace(" ", "")
    return Declared(line, name, versions, written, Notation.CONDA, build=parts["build"])
