"""`[tool.migrator]` in the nearest `pyproject.toml`."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert, field
from msgspec.structs import fields

from migrator.errors import ProjectError
from migrator.source.encoding import EncodingError, decode_utf8

VERSIONS = ("tf1", "tf2")
PYTHONS = ("2", "3")
_Amount = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
_Dtype = Literal["bfloat16", "float16", "float32", "float64", "complex64", "complex128"]


class Bounds(Struct, frozen=True, forbid_unknown_fields=True):
    rtol: _Amount
    atol: _Amount


class ProjectSettings(Struct, frozen=True, rename="kebab"):
    """What a project has set. None and empty mean "not set". Flags take precedence."""

    root: Path | None = None  # The folder of the file, which `exclude` is relative to.
    exclude: tuple[str, ...] = ()
    respect_gitignore: bool = True
    written_for: Literal["tf1", "tf2"] | None = field(default=None, name="from")
    python: Literal["2", "3"] | None = None
    eager: bool = False
    inline_helpers: bool = False
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    devices: tuple[Literal["cpu", "gpu", "xla_cpu"], ...] = ()
    rtol: _Amount | None = None
    atol: _Amount | None = None
    tolerances: dict[_Dtype, Bounds] = field(default_factory=dict)
    timeout: Annotated[float, Meta(gt=0, le=sys.float_info.max)] | None = None
    run: tuple[str, ...] = ()  # Commands for the checker.
    cwd: str = ""  # Where they run.
    variables: dict[str, str] = field(default_factory=dict)  # New names by old ones.
    max_runs: Annotated[int, Meta(gt=0)] | None = None


_SETTINGS = {each.encode_name: each for each in fields(ProjectSettings) if each.name != "root"}


def load_settings(start: Path) -> ProjectSettings:
    """The first `[tool.migrator]` at or above `start`, looking no further than its repository."""
    start = start.resolve()
    for folder in (start, *start.parents):
        file = folder / "pyproject.toml"
        if file.is_file() and (table := _read_table(file)) is not None:
            return ProjectSettings(folder, **dict(_checked(file, *each) for each in table.items()))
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


def _checked(file: Path, key: str, value: object) -> tuple[str, Any]:
    setting = _SETTINGS.get(key.replace("_", "-"))
    if setting is None:
        raise ProjectError(
            f"{file}: [tool.migrator] has no setting {key!r}; the settings are "
            + ", ".join(_SETTINGS)
        )
    try:
        return setting.name, convert(str(value) if key == "python" else value, setting.type)
    except ValidationError as error:
        choices = re.findall(r"'(\w+)'", str(setting.type))
        known = f" (it knows {', '.join(choices)})" if choices else ""
        raise ProjectError(
            f"{file}: [tool.migrator] {key} cannot be {value!r}: {error}{known}"
        ) from error
