"""What a command line asks for, before the settings are read."""

import sys
from pathlib import Path
from typing import Any, TextIO, TypeVar

from msgspec import Struct

Part = TypeVar("Part", bound=Struct)


class Flags(Struct, frozen=True):
    """Those that decide what the migrated code is."""

    written_for: str | None = None
    python: str | None = None
    eager: bool = False
    inline_helpers: bool = False
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()

    def as_arguments(self) -> list[str]:
        switches = {"--eager": self.eager, "--inline-helpers": self.inline_helpers}
        values = [("--from", self.written_for), *(("--only", rule) for rule in self.only)]
        values += [("--python", self.python), *(("--skip", rule) for rule in self.skip)]
        given = [f"{flag}={value}" for flag, value in values if value]
        return [*(flag for flag, is_given in switches.items() if is_given), *given]


class Original(Struct, frozen=True):
    """What to run of the original, and on what."""

    baseline_python: Path | None
    baseline_env: dict[str, str]
    test_paths: tuple[str, ...]
    commands: tuple[str, ...]
    cwd: str | None
    max_runs: int | None
    recording: Path | None


class Reports(Struct, frozen=True):
    json: str | None
    html: str | None

    @property
    def take_standard_output(self) -> bool:
        return "-" in (self.json, self.html)


class Request(Struct, frozen=True):
    """Of a migration."""

    src: str
    dst: str | None
    in_place: bool
    diff: bool
    check: bool
    force: bool
    jobs: int | None
    verify: bool
    native: bool
    update_messages: bool
    all_findings: bool
    flags: Flags
    original: Original
    reports: Reports

    @property
    def writes(self) -> bool:
        return not (self.diff or self.check)

    @property
    def prints_source(self) -> bool:
        return self.src == "-" and self.dst is None and self.writes

    @property
    def takes_standard_output(self) -> bool:
        return self.diff or self.prints_source or self.reports.take_standard_output

    @property
    def summary_stream(self) -> TextIO:
        return sys.stderr if self.takes_standard_output else sys.stdout


def taken_from(arguments: dict[str, Any], part: type[Part]) -> Part:
    """Removes from `arguments` what `part` has."""
    return part(**{name: arguments.pop(name) for name in part.__struct_fields__})
