"""The suites, as declared in suites.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


class BenchmarkError(Exception):
    """The benchmark cannot measure; the message says why."""


@dataclass(frozen=True)
class Suite:
    """One pinned release, and which of its tests are run."""

    name: str
    requirement: str
    archive: str
    sha256: str
    packages: Sequence[str]
    test_files: Sequence[str]
    archive_root: str = ""
    old_needs: Sequence[str] = ()
    new_needs: Sequence[str] = ()


def load_suites(names: Sequence[str] = ()) -> list[Suite]:
    """The suites with these names, or all of them."""
    declared = tomllib.loads(Path(__file__).with_name("suites.toml").read_text(encoding="utf-8"))
    for name in names:
        if name not in declared:
            raise BenchmarkError(f"no suite is named {name!r}; there are {', '.join(declared)}")
    return [Suite(name=name, **declared[name]) for name in names or declared]
