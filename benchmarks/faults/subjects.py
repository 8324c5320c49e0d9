"""The projects whose conversions are tried: the corpus, real suites, or any folder."""

import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.suites.catalog import load_suites
from benchmarks.suites.commands import run_tool
from benchmarks.suites.conversions import report_in
from benchmarks.suites.pytest_runs import suite_environment
from benchmarks.suites.sources import needs_folder, source_folder

ROOT = Path(__file__).parents[2]
# The corpus, and the five real suites with the most conversions.
USUAL = ("corpus", "t3f", "object_detection", "gan", "structured", "privacy")


@dataclass(frozen=True)
class Subject:
    name: str
    source: Path
    test_files: list[str]
    variables: Mapping[str, str]

    def convert(self, work: Path, checkout: Path, baseline_python: Path, jobs: int) -> None:
        """Leaves the trees and the report as `benchmarks.suites --keep` does."""
        old, new = work / f"{self.name}-source", work / f"{self.name}-ladder"
        for tree in (old, new):
            shutil.rmtree(tree, ignore_errors=True)
        # Without the corpus's settings, which add scripts.
        shutil.copytree(self.source, old, ignore=shutil.ignore_patterns("pyproject.toml"))
        report = report_in(work, self.name)
        report.unlink(missing_ok=True)
        command: list[str | Path] = [sys.executable, "-m", "migrator", old, new, "--eager"]
        command += ["--verify", "--baseline-python", baseline_python]
        command += ["--json", report, "--jobs", str(jobs)]
        command += [word for path in self.test_files for word in ("--test", path)]
        run_tool(command, accepted=(0, 1), environment=self.variables, folder=checkout)


def find_subject(name: str, file_part: str, baseline_python: Path) -> Subject:
    if name == "corpus" or "/" in name:
        source = ROOT / "corpus" / "tf1" if name == "corpus" else Path(name).resolve(strict=True)
        found = {*source.rglob("*_test.py"), *source.rglob("test_*.py")}
        files = sorted(path.relative_to(source).as_posix() for path in found)
        name, needs = name if name == "corpus" else source.name, None
    else:
        (suite,) = load_suites([name])
        source, files = source_folder(suite), list(suite.test_files)
        needs = needs_folder(suite, baseline_python)
    return Subject(name, source, [f for f in files if file_part in f], suite_environment(needs))
