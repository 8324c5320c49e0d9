"""One requirement as pip writes it, which every format may hold."""

import re

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from migrator.project.dependencies.conditions import condition_of, without_python
from migrator.project.dependencies.model import Declared, Inclusion, NewRequirement, Renewal
from migrator.project.dependencies.versions import TENSORFLOW

# `packaging` says what a requirement means, but not where its parts are.
_PARTS = re.compile(
    r"(?P<name>[\w.-]+)(?P<extras>\s*\[[^\]]*\])?(?P<gap>\s*)(?P<versions>[^;]*?)"
    r"(?:(?P<semicolon>\s*;\s*)(?P<marker>.*))?",
    re.DOTALL,
)
_SPACED = re.compile(r"[<>=~!]+ ")
_INCLUSION = re.compile(r"(?:-([rc])\s*|--(r)equirement[\s=]+|--(c)onstraint[\s=]+)(?:file:)?(.+)")


def read_requirement(code: str, line: int, group: str = "") -> Declared | None:
    """None if `code` is no requirement by name, or takes a package of no concern from a URL."""
    try:
        parsed = Requirement(code)
        condition = condition_of(str(parsed.marker or ""))
    except ValueError:
        return None
    name = canonicalize_name(parsed.name)
    if parsed.url and name not in TENSORFLOW:
        return None
    return Declared(
        line,
        name,
        parsed.specifier.to_range(),
        f" @ {parsed.url}" if parsed.url else re.sub(r"[\s()]", "", _parts(code)["versions"]),
        extras=tuple(sorted(parsed.extras)),
        condition=condition,
        group=group,
        obstacle="it names a wheel or a checkout" if parsed.url else "",
    )


def read_python_bound(code: str, line: int) -> Declared | None:
    try:
        return Declared(line, "python", SpecifierSet(code).to_range(), code.replace(" ", ""))
    except ValueError:
        return None


def read_inclusion(code: str, line: int) -> Inclusion | None:
    if not (found := _INCLUSION.fullmatch(code)):
        return None
    path = found[4].strip("\"'").replace("\\", "/")
    return Inclusion(line, path, is_constraint="c" in found.group(1, 3))


def renewed_requirement(code: str, renewal: Renewal) -> str:
    """What `renewal` leaves as it is keeps its spelling."""
    if renewal.name == "python":
        return spaced_like(code, renewal.versions or code)
    parts = _parts(code)
    name = parts["name"] if canonicalize_name(parts["name"]) == renewal.name else renewal.name
    extras, versions = parts["extras"], parts["versions"]
    if renewal.extras:
        extras = f"[{','.join(sorted({*Requirement(code).extras, *renewal.extras}))}]"
    if renewal.versions is not None:
        versions = spaced_like(versions, renewal.versions)
    return name + extras + parts["gap"] + versions + _marker(code, renewal)


def added_requirement(addition: NewRequirement, neighbour: str, renewal: Renewal | None) -> str:
    """`renewal` is that of the requirement beside it."""
    return f"{addition}{_marker(neighbour, renewal) if addition.is_conditional else ''}"


def spaced_like(old: str, versions: str) -> str:
    if not _SPACED.match(old):
        return versions
    return re.sub(r"(?<=[<=])(?=\d)", " ", versions).replace(",", ", ")


def _marker(code: str, renewal: Renewal | None) -> str:
    parts = _parts(code)
    marker = parts["marker"]
    if renewal and renewal.drops_python:
        marker = without_python(marker).replace('"', "'" if "'" in marker else '"')
    return marker and parts["semicolon"] + marker


def _parts(code: str) -> dict[str, str]:
    parts = _PARTS.fullmatch(code.strip())
    assert parts
    return parts.groupdict("")
