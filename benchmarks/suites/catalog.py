"""The suites, as declared in suites.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

TENSORFLOW_COMMIT = "a6d8ffae097d0132989ae4688d224121ec6d8f35"  # v1.12.0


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
    clone: Path | None = None  # Where to read it, if no registry has it.


def tensorflow_files() -> dict[str, str]:
    """The path in TensorFlow's repository of each test file, by its path in the suite.

    The folders are flat, since one named `tensorflow` would hide the installed package.
    """
    listed = Path(__file__).with_name("tensorflow-tests.txt").read_text(encoding="utf-8").split()
    paths = {path: PurePosixPath(path) for path in listed}
    return {f"{'_'.join(path.parts[2:-1])}/{path.name}": whole for whole, path in paths.items()}


def load_suites(names: Sequence[str] = (), clone: Path | None = None) -> list[Suite]:
    """The suites with these names, or all of them. TensorFlow's own needs a `clone`."""
    declared = tomllib.loads(Path(__file__).with_name("suites.toml").read_text(encoding="utf-8"))
    if clone:
        declared["tensorflow"] = {
            "requirement": "TensorFlow's own tests==1.12.0",
            "archive": "",
            "sha256": TENSORFLOW_COMMIT,
            "packages": list(tensorflow_files()),
            "test_files": list(tensorflow_files()),
            "clone": clone,
        }
    elif "tensorflow" in names:
        raise BenchmarkError("no registry has TensorFlow's own tests; name a clone with --clone")
    for name in names:
        if name not in declared:
            raise BenchmarkError(f"no suite is named {name!r}; there are {', '.join(declared)}")
    return [Suite(name=name, **declared[name]) for name in names or declared]
