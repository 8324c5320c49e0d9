"""`[tool.migrator]` in the nearest `pyproject.toml`."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from migrator.errors import ProjectError
from migrator.source.encoding import EncodingError, decode_utf8

VERSIONS = ("tf1", "tf2")
PYTHONS = ("2", "3")
_DEVICES = ("cpu", "gpu", "xla_cpu")
_DTYPES = ("bfloat16", "float16", "float32", "float64", "complex64", "complex128")


class ProjectSettings(Struct, frozen=True):
    """What a project has set. None and empty mean "not set". Flags take precedence."""

    root: Path | None = None  # The folder of the file, which `exclude` is relative to.
    exclude: tuple[str, ...] = ()
    respect_gitignore: bool = True
    eager: bool = False
    inline_helpers: bool = False
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()
    rtol: float | None = None
    atol: float | None = None
    tolerances: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # (rtol, atol)
    timeout: float | None = None
    run: tuple[str, ...] = ()  # Commands for the checker.
    max_runs: int | None = None
    written_for: str | None = None  # The key `from`.
    python: str | None = None


def load_settings(start: Path) -> ProjectSettings:
    """The first `[tool.migrator]` at or above `start`, looking no further than its repository."""
    start = start.resolve()
    for folder in (start, *start.parents):
        file = folder / "pyproject.toml"
        if file.is_file() and (table := _read_table(file)) is not None:
            values = {key.replace("-", "_"): _checked(file, key, table[key]) for key in table}
            return ProjectSettings(root=folder, written_for=values.pop("from", None), **values)
        if (folder / ".git").exists():
            break
    return ProjectSettings()


def _read_table(file: Path) -> dict[str, Any] | None:
    data = file.read_bytes()
    # A broken file that never mentions us is not our concern. Zero bytes are UTF-16's.
    if b"migrator" not in data.replace(b"\0", b""):
        return None
    import tomllib

    try:
        tools = tomllib.loads(decode_utf8(data).text).get("tool")
    except EncodingError as error:
        raise ProjectError(f"{file}:{error.line}: {error}") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ProjectError(f"{file}: not valid TOML: {error}") from error
    table = tools.get("migrator") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise ProjectError(f"{file}: tool.migrator must be a table, [tool.migrator]")
    return table


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf


def _is_tolerances(value: object) -> bool:
    return isinstance(value, dict) and all(
        dtype in _DTYPES
        and isinstance(pair, dict)
        and pair.keys() == {"rtol", "atol"}
        and all(map(_is_number, pair.values()))
        for dtype, pair in value.items()
    )


_Check = tuple[str, Callable[[Any], bool]]
_STRINGS: _Check = ("a list of strings", _is_strings)
_SWITCH: _Check = ("true or false", lambda value: isinstance(value, bool))
_TOLERANCE: _Check = ("a number, zero or more", _is_number)
_CHECKS: dict[str, _Check] = {
    "exclude": _STRINGS,
    "respect-gitignore": _SWITCH,
    "from": (" or ".join(VERSIONS), lambda value: value in VERSIONS),
    "python": (" or ".join(PYTHONS), lambda value: str(value) in PYTHONS),
    "eager": _SWITCH,
    "inline-helpers": _SWITCH,
    "only": _STRINGS,
    "skip": _STRINGS,
    "devices": (
        f"a list drawn from {', '.join(_DEVICES)}",
        lambda value: _is_strings(value) and set(value) <= set(_DEVICES),
    ),
    "rtol": _TOLERANCE,
    "atol": _TOLERANCE,
    "tolerances": (
        f"a table that gives both rtol and atol for any of {', '.join(_DTYPES)}",
        _is_tolerances,
    ),
    "timeout": ("a number of seconds above zero", lambda value: _is_number(value) and value > 0),
    "run": _STRINGS,
    "max-runs": ("a whole number above zero", lambda value: type(value) is int and value > 0),
}


def _checked(file: Path, key: str, value: object) -> Any:
    check = _CHECKS.get(key.replace("_", "-"))
    if check is None:
        raise ProjectError(
            f"{file}: [tool.migrator] has no setting {key!r}; the settings are {', '.join(_CHECKS)}"
        )
    expected, is_valid = check
    if not is_valid(value):
        raise ProjectError(f"{file}: [tool.migrator] {key} must be {expected}, not {value!r}")
    if key == "python":
        return str(value)
    if isinstance(value, dict):
        return {dtype: (pair["rtol"], pair["atol"]) for dtype, pair in value.items()}
    return tuple(value) if isinstance(value, list) else value
