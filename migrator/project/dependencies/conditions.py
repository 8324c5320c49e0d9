"""Environment markers: where a requirement is installed, among the places TensorFlow runs."""

import ast
import re
from collections.abc import Collection
from functools import cache

from msgspec import Struct
from packaging.markers import Marker

from migrator.project.dependencies.versions import PYTHONS

_KEYS = ("sys_platform", "platform_system", "os_name", "platform_machine")
_PLATFORMS = (
    ("linux", "Linux", "posix", "x86_64"),
    ("linux", "Linux", "posix", "aarch64"),
    ("darwin", "Darwin", "posix", "arm64"),
    ("darwin", "Darwin", "posix", "x86_64"),
    ("win32", "Windows", "nt", "AMD64"),
)
# So that the machine on which we run decides nothing.
_FIXED = {
    "implementation_name": "cpython",
    "platform_python_implementation": "CPython",
    "platform_release": "0",
    "platform_version": "",
}
# As `packaging` writes a comparison.
_OPERAND = r"""(?:"[^"]*"|'[^']*'|\w+)"""
_TERM = re.compile(rf"{_OPERAND} (?:[<>=!~]+|in|not in) {_OPERAND}")
_PYTHON_KEYS = ("python_version", "python_full_version", "implementation_version")

Place = tuple[str, tuple[str, ...]]  # A Python and a platform.
EVERYWHERE = frozenset((python, platform) for python in PYTHONS for platform in _PLATFORMS)


class MarkerCondition(Struct, frozen=True):
    places: frozenset[Place]
    places_without_python: frozenset[Place]  # Once its terms on Python are dropped.

    @property
    def limits_python(self) -> bool:
        return self.places != self.places_without_python

    @property
    def reaches_linux(self) -> bool:
        return any(platform[0] == "linux" for _, platform in self.places_without_python)

    @property
    def is_outdated(self) -> bool:
        """Whether it holds only on Pythons that TensorFlow has left behind."""
        return self.limits_python and not self.places


ALWAYS = MarkerCondition(EVERYWHERE, EVERYWHERE)


def condition_of(marker: str, pythons: Collection[str] = PYTHONS) -> MarkerCondition:
    """Raises `ValueError` for a marker that cannot be evaluated."""
    places = frozenset(place for place in _places(marker) if place[0] in pythons)
    return MarkerCondition(places, _places(without_python(marker)))


def without_python(marker: str) -> str:
    """`marker` as if each of its terms on Python held; empty if then it always does."""
    terms: list[str] = []

    def numbered(term: re.Match[str]) -> str:
        terms.append(term[0])
        return str(len(terms) - 1)

    def pruned(node: ast.expr) -> str:
        if not isinstance(node, ast.BoolOp):
            term = terms[ast.literal_eval(node)]
            return "" if any(key in term for key in _PYTHON_KEYS) else term
        parts = [pruned(value) for value in node.values]
        if isinstance(node.op, ast.Or):
            return " or ".join(parts) if all(parts) else ""
        parts = list(filter(None, parts))
        return " and ".join(f"({p})" if " or " in p and len(parts) > 1 else p for p in parts)

    if not marker:
        return ""
    return pruned(ast.parse(_TERM.sub(numbered, str(Marker(marker))), mode="eval").body)


@cache
def _places(marker: str) -> frozenset[Place]:
    if not marker:
        return EVERYWHERE
    parsed = Marker(marker)
    # An extra that it asks for is taken to be chosen.
    extras = ["", *re.findall(r"""\bextra == ["']([^"']*)""", str(parsed))]
    try:
        return frozenset(
            place
            for place in EVERYWHERE
            if any(parsed.evaluate(_environment(*place) | {"extra": extra}) for extra in extras)
        )
    except KeyError as error:
        raise ValueError(f"the marker {marker} uses the unknown name {error}") from error


def _environment(python: str, platform: tuple[str, ...]) -> dict[str, str]:
    versions = dict(zip(_PYTHON_KEYS, (python, f"{python}.5", f"{python}.5"), strict=True))
    return _FIXED | versions | dict(zip(_KEYS, platform, strict=True))
