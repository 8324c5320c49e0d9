"""Follows tensors through calls, results and attributes, to the places that treat them otherwise.

Code compares and hashes all the time. That only depends on the mode where the value is a tensor.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

from migrator.analysis.effects.definitions import Definitions
from migrator.analysis.effects.lineage import Definition, Lineage
from migrator.analysis.effects.summary import (
    FALLBACK,
    SIZE,
    TENSOR,
    UNLESS,
    Details,
    Site,
    Sources,
    Summary,
)
from migrator.tables.effects import Effect

_CONSTRUCTORS = ("__init__", "__new__")


class Carriers:
    """Among the functions that one test reaches. All calls of a function are taken together."""

    def __init__(
        self,
        definitions: Definitions,
        reached: Mapping[Summary, str],
        classes: list[Lineage],
        details: Callable[[str, Summary], Details],
        *,
        sizes: bool,
    ) -> None:
        """With `sizes`, it follows the tensors that hold shapes, and otherwise all others."""
        self._sizes = sizes
        self._definitions = definitions
        self._code = {each: (path, details(path, each)) for each, path in reached.items()}
        self._methods: dict[str, list[Summary]] = {}
        for lineage in classes:
            for name, code in lineage.methods.items():
                found = [member for _, member in code if member in reached]
                self._methods.setdefault(f"@{name}", []).extend(found)
        self._attributes = {SIZE if sizes else TENSOR}  # Those that may hold a tensor.
        self._parameters: dict[Summary, set[str]] = {each: set() for each in reached}
        self._open: set[Summary] = set()  # Any of their parameters may be a tensor.
        self._giving: set[Summary | tuple[Summary, int]] = set()  # Or a part of the result.
        for name, members in self._methods.items():
            # Python calls these itself, with arguments that no call in the code shows.
            if name.startswith("@__") and name[1:] not in _CONSTRUCTORS and not sizes:
                self._open.update(members)

    def uses(self, given_tensors: Iterable[Summary]) -> Iterator[tuple[Summary, Effect, Site]]:
        """Any parameter of the functions in `given_tensors` may be one."""
        self._open.update(given_tensors)
        while self._spread():
            pass
        for summary, (_, details) in self._code.items():
            for sources, effect, site in details.uses:
                if self._holds_tensor(summary, sources):
                    yield summary, effect, site

    def _size(self) -> int:
        sets = (self._attributes, self._open, self._giving, *self._parameters.values())
        return sum(map(len, sets))  # type: ignore[arg-type]

    def _spread(self) -> bool:
        before = self._size()
        for summary, (path, details) in self._code.items():
            if self._holds_tensor(summary, details.returns):
                self._giving.add(summary)
                parts = enumerate(details.returned_parts)
                self._giving |= {(summary, n) for n, s in parts if self._holds_tensor(summary, s)}
            for attribute, sources in details.stores:
                if self._holds_tensor(summary, sources):
                    self._attributes.add(attribute)
            for callee, parameter, sources in details.passes:
                if self._holds_tensor(summary, sources):
                    for target in self._targets(path, callee):
                        self._give(target, parameter)
        for name, members in self._methods.items():
            if not self._giving.isdisjoint(members):
                self._attributes.add(name)
        return self._size() > before

    def _give(self, target: Summary, parameter: int | str | None) -> None:
        if target not in self._code:
            return
        names = self._code[target][1].parameters
        if parameter is None:
            self._open.add(target)
            return
        if isinstance(parameter, int):
            parameter = names[parameter] if parameter < len(names) else ""
        # One that it does not name goes to `*args` or `**kwargs`.
        self._parameters[target] |= {f"({parameter}", *["("] * (parameter not in names)}

    def _targets(self, path: str, callee: str) -> list[Summary]:
        if _is_attribute(callee):
            return self._methods.get(callee, [])
        found, rest = self._definitions.look_up(path, callee)
        if not isinstance(found, Definition):
            return []
        if rest:
            return self._methods.get(f"@{rest[-1]}", [])
        if lineage := self._definitions.class_at(found):
            return [member for name in _CONSTRUCTORS for _, member in lineage.members(name)]
        return [self._definitions.file(found.path).definitions[found.name]]

    def _holds_tensor(self, summary: Summary, sources: Sources) -> bool:
        return any(self._is_tensor(summary, source) for source in sources)

    def _is_tensor(self, summary: Summary, source: str) -> bool:
        is_fallback = source[0] == FALLBACK
        source, _, member = source.removeprefix(FALLBACK).partition(UNLESS)
        if member in self._methods or (is_fallback and self._sizes):
            return False
        if source[0] == "(":
            return summary in self._open or source in self._parameters[summary]
        if source in (TENSOR, SIZE) or _is_attribute(source):
            return source in self._attributes
        name, _, part = source.removesuffix(")").partition("(")
        found, rest = self._definitions.look_up(self._code[summary][0], name)
        if not isinstance(found, Definition):
            return not self._sizes
        if rest and f"@{rest[-1]}" in self._attributes:
            return True
        target = self._definitions.file(found.path).definitions.get(found.name)
        if self._sizes and (target is None or target.is_value):
            return target in self._giving
        if target is None:
            # An object that is made of a class out of sight, a named tuple say, may hold anything.
            lineage = self._definitions.class_at(found)
            return bool(lineage and "?" in lineage.foreign and name != source)
        if part and target in self._code and self._code[target][1].returned_parts:
            return (target, int(part)) in self._giving
        # So may the result of calling a value.
        return target in self._giving or (target.is_value and name != source)


def _is_attribute(source: str) -> bool:
    return source[0] == "@"
