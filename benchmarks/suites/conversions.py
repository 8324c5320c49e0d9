"""The conversions in a tree that `--eager --verify` wrote, read from its JSON report."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.suites.catalog import BenchmarkError
from migrator.model.results import FileResult, Mode, Status, TestMode
from migrator.project.locate_tests import TestIndex

_REPORT = "-ladder.migrate.json"


@dataclass(frozen=True)
class Conversion:
    """A test function that now runs eagerly."""

    path: str
    name: str  # `Class::test`
    cases: tuple[str, ...]  # The ids under which it ran.
    shared: tuple[str, ...]  # The converted helpers and fixtures of its file that it uses.


@dataclass(frozen=True)
class Converted:
    suite: str
    old: Path
    new: Path
    conversions: list[Conversion]


def is_to_convert(test: Mapping[str, Any]) -> bool:
    """By the checker's record of it. A test that runs in both modes is TensorFlow 2 already."""
    return bool(test.get("old_used_session")) and not test.get("old_both_modes")


def runs_eagerly(test: Mapping[str, Any]) -> bool:
    return test["new_mode"] == "eager" and not test["new_used_session"]


def report_in(folder: Path, suite: str) -> Path:
    return folder / f"{suite}{_REPORT}"


def suites_in(folder: Path) -> list[str]:
    if names := sorted(path.name.removesuffix(_REPORT) for path in folder.glob(f"*{_REPORT}")):
        return names
    raise BenchmarkError(f"{folder} holds no tree that was kept from `--eager --verify`")


def read_conversions(folder: Path, suite: str) -> Converted:
    report = report_in(folder, suite)
    if not report.is_file():
        raise BenchmarkError(f"there is no {report}: no run of {suite} was kept there")
    document = json.loads(report.read_text(encoding="utf-8"))
    old = Path(document["source"])
    files = {file["path"]: file for file in document["files"]}
    originals = [_file_result(file) for path, file in files.items() if (old / path).is_file()]
    index = TestIndex(originals, lambda path: (old / path).read_bytes())
    cases: dict[tuple[str, str], list[str]] = {}
    for test in document["verify"]["tests"]:
        passes = test["old_outcome"] == test["new_outcome"] == "passed"
        if passes and test["device"] == "cpu" and runs_eagerly(test):
            for path, definition in index.definitions(test["id"])[:1]:
                if definition.converted or is_to_convert(test):
                    cases.setdefault((path, definition.name), []).append(test["id"])
    conversions = [
        Conversion(path, name, tuple(ids), _shared_by(name, files[path]))
        for (path, name), ids in sorted(cases.items())
    ]
    return Converted(suite, old, folder / f"{suite}-ladder", conversions)


def _shared_by(test: str, file: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(each["name"] for each in file["shared"] if test in each["users"])


def _file_result(file: Mapping[str, Any]) -> FileResult:
    tests = [
        TestMode(test["name"], test["line"], Mode(test["mode"]), "", "", test["converted"])
        for test in file["tests"]
    ]
    return FileResult(file["path"], Status(file["status"]), tests=tests)
