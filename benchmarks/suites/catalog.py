"""The suites, as declared in suites.toml and batches.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

TENSORFLOW_COMMIT = "a6d8ffae097d0132989ae4688d224121ec6d8f35"  # v1.12.0


class BenchmarkError(Exception):
    """The benchmark cannot measure; the message says why."""


@dataclass(frozen=True)
class Suite:
    """One pinned release or commit, and which of its tests are run."""

    name: str
    requirement: str
    archive: str = ""
    sha256: str = ""
    packages: Sequence[str] = ()
    test_files: Sequence[str] = ()
    archive_root: str = ""
    old_needs: Sequence[str] = ()
    new_needs: Sequence[str] = ()
    clone: Path | None = None  # Where to read it, if no registry has it.
    # The rest is for the projects of a batch. batches.toml says what each means.
    batch: int = 0
    commit: str = ""
    mix: Sequence[str] = ()
    python_2_needs: Sequence[str] = ()
    import_from: Sequence[str] = ()
    test_patterns: Sequence[str] = ()
    downloads: Sequence[str] = ()
    sampled_files: int | None = None
    sampled_tests: int | None = None
    empty_folders: Sequence[str] = ()
    commands: Sequence[str] = ()

    @property
    def is_python_2(self) -> bool:
        return "python-2" in self.mix


def declared(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))


def _projects() -> dict[str, dict[str, Any]]:
    listed = declared("batches.toml")
    packages = listed.pop("packages")
    for facts in listed.values():
        needs = [packages[name] for name in facts.pop("needs", ())]
        for side in "old", "new", *["python_2"] * ("python-2" in facts["mix"]):
            facts[f"{side}_needs"] = sorted({pin for each in needs for pin in each[side].split()})
        facts["requirement"] = facts.pop("repository")
        facts["archive_root"] = facts.pop("folder", "")
        if "scripts" not in facts["mix"]:
            facts.setdefault("test_patterns", ("test_*.py", "*_test.py"))
    return listed


def load_batches(numbers: Sequence[int] = ()) -> list[Suite]:
    """The projects of these batches, or of all."""
    suites = [Suite(name, **facts) for name, facts in _projects().items()]
    if unknown := set(numbers) - {suite.batch for suite in suites}:
        raise BenchmarkError(f"there is no batch {min(unknown)}")
    return [suite for suite in suites if suite.batch in numbers or not numbers]


def tensorflow_files() -> dict[str, str]:
    """The path in TensorFlow's repository of each test file, by its path in the suite.

    The folders are flat, since one named `tensorflow` would hide the installed package.
    """
    listed = Path(__file__).with_name("tensorflow-tests.txt").read_text(encoding="utf-8").split()
    paths = {path: PurePosixPath(path) for path in listed}
    return {f"{'_'.join(path.parts[2:-1])}/{path.name}": whole for whole, path in paths.items()}


def load_suites(names: Sequence[str] = (), clone: Path | None = None) -> list[Suite]:
    """The suites with these names, or those of suites.toml. TensorFlow's own needs a `clone`."""
    listed = declared("suites.toml") | (_projects() if names else {})
    if clone:
        listed["tensorflow"] = {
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
        if name not in listed:
            raise BenchmarkError(f"no suite is named {name!r}; there are {', '.join(listed)}")
    return [Suite(name=name, **listed[name]) for name in names or listed]
