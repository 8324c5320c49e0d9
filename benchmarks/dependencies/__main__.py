"""Migrates each case, does what its findings say, and resolves the result."""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from packaging.version import Version

from benchmarks.dependencies.cases import DependencyCase, load_cases
from benchmarks.dependencies.resolvers import Packages, installations
from benchmarks.suites.catalog import BenchmarkError
from benchmarks.suites.commands import run_tool

_ADVICE = re.compile(r"make it ([\w.-]+)(\S*?),?(?: |$)|remove it")


def main() -> int:
    cases = load_cases()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CASE", help="all of them by default")
    parser.add_argument("--pip", action="store_true", help="ask pip too, which downloads gigabytes")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - cases.keys():
        parser.error(f"there is no case {', '.join(sorted(unknown))}")
    names, failed = arguments.names or list(cases), 0
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                outcome = _check(cases[name], Path(scratch), arguments.pip)
            except BenchmarkError as error:
                outcome, failed = f"FAILED: {error}", failed + 1
        print(f"{name}: {outcome}", flush=True)
    print(f"{len(names) - failed} of {len(names)} cases resolve")
    return int(bool(failed))


def _check(case: DependencyCase, tree: Path, with_pip: bool) -> str:
    for name, text in case.old.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
    _migrate(tree)
    findings = _migrate(tree)  # Now with the lines of the migrated files.
    for path, finding in reversed(findings):
        _follow(tree / path, finding["line"], finding["message"])
    if left := _migrate(tree):
        raise BenchmarkError(f"following the advice left {left}")
    results = dict(installations(tree, with_pip))
    for way, packages in results.items():
        _judge(way, packages)
    if not any(map(_tensorflow, results.values())):
        raise BenchmarkError("no way to install it gives TensorFlow")
    ways = (f"{way} gives {_tensorflow(packages) or 'none'}" for way, packages in results.items())
    return "; ".join([*[f"{len(findings)} findings followed"] * bool(findings), *ways])


def _migrate(tree: Path) -> list[tuple[str, dict[str, Any]]]:
    command = [sys.executable, "-m", "migrator", str(tree), "--in-place", "--json", "-"]
    files = json.loads(run_tool(command, accepted=(0, 1)))["files"]
    findings = ((file["path"], finding) for file in files for finding in file["findings"])
    return [(path, finding) for path, finding in findings if finding["rule"] == "dependencies"]


def _follow(path: Path, line: int, message: str) -> None:
    if not (advice := _ADVICE.search(message)):
        raise BenchmarkError(f"{path.name}:{line}: no advice in {message!r}")
    name, versions = advice.groups()
    lines = path.read_text().splitlines(keepends=True)
    margin = lines[line - 1][: -len(lines[line - 1].lstrip(" -"))]
    wanted = f'{name} = "{versions}"' if path.suffix == ".toml" else f"{margin}{name}{versions}"
    lines[line - 1] = f"{wanted}\n" if name else ""
    path.write_text("".join(lines))


def _tensorflow(packages: Packages) -> str:
    version = packages.get("tensorflow") or packages.get("tensorflow-cpu", "")
    return version and version + " with CUDA" * ("nvidia-cudnn-cu12" in packages)


def _judge(way: str, packages: Packages) -> None:
    builds = {name: packages[name] for name in ("tensorflow", "tensorflow-cpu") if name in packages}
    if len(builds) > 1:
        raise BenchmarkError(f"{way} installs two builds of TensorFlow over each other")
    if any(Version(version) < Version("2.16") for version in builds.values()):
        raise BenchmarkError(f"{way} installs {builds}")


if __name__ == "__main__":
    sys.exit(main())
