"""The facts that the page shows, as plain data."""

from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from migrator.model import FileResult, Status, TestMode
from migrator.project.catalog import describe_rules
from migrator.project.locate import TestIndex
from migrator.project.model import Kind, Migration
from migrator.project.source import read_module
from migrator.project.tree import list_tree
from migrator.report.html.comparison import comparison
from migrator.syntax.encoding import EncodingError, decode
from migrator.verify.model import TestResult, VerifyResult

_Data = dict[str, Any]


def migration_content(migration: Migration, verification: VerifyResult | None) -> _Data:
    used = {change.rule for file in migration.files for change in file.changes}
    notes = [*migration.errors]
    if migration.requirements:
        notes.append(f"The migrated code needs {', '.join(migration.requirements)}.")
    if not migration.written:
        notes.append("This is a preview: no file was written.")
    return {
        "title": "Migration review",
        "old": str(migration.root),
        "new": str(migration.destination or migration.root),
        "rules": {
            name: {"summary": rule.summary, "why": rule.why_safe, "mechanical": rule.mechanical}
            for name, rule in describe_rules().items()
            if name in used
        },
        "errors": len(migration.errors),
        **_shared_content(migration.root, migration.files, verification, notes),
    }


def verification_content(result: VerifyResult) -> _Data:
    tested = {test.id.partition("::")[0] for test in result.tests}
    entries = (
        list_tree(result.old.resolve(), respect_gitignore=True).entries
        if result.old.is_dir()
        else []
    )
    files = []
    for path in sorted(tested.union(e.path for e in entries if e.kind is Kind.PYTHON)):
        before, after = _text(result.old / path), _text(result.new / path)
        if before != after or path in tested:
            status = Status.UNCHANGED if before == after else Status.CHANGED
            files.append(FileResult(path, status, before, after))
    return {
        "title": "Verification",
        "old": str(result.old),
        "new": str(result.new),
        "rules": {},
        "errors": 0,
        **_shared_content(result.old, files, result, []),
    }


def _shared_content(
    root: Path, files: list[FileResult], verification: VerifyResult | None, notes: list[str]
) -> _Data:
    runs: dict[str, dict[str, list[TestResult]]] = defaultdict(lambda: defaultdict(list))
    for run in verification.tests if verification else []:
        runs[run.id.partition("::")[0]][run.id].append(run)
    known = {file.path for file in files}
    files = files + [FileResult(path, Status.UNCHANGED) for path in runs if path not in known]
    index = TestIndex(files, lambda path: read_module(root / path))
    tests: dict[str, list[_Data]] = defaultdict(list)
    ran = set()
    for path, by_id in runs.items():
        for test_id, results in by_id.items():
            home, test = next(iter(index.definitions(test_id)), (path, None))
            ran.add((home, test))
            name = test_id.partition("::")[2] or "(the whole file)"
            tests[path].append(_test(name, test, results, is_here=home == path))
    for file in files:
        tests[file.path] += [_test(t.name, t, []) for t in file.tests if (file.path, t) not in ran]
    return {
        "notes": notes + (verification.notes if verification else []),
        "devices": verification.devices if verification else [],
        "baseline": verification and verification.baseline,
        "target": verification and verification.target,
        "files": [_file(file, tests[file.path]) for file in files],
    }


def _file(file: FileResult, tests: list[_Data]) -> _Data:
    return {
        "path": file.path,
        "status": file.status,
        "rules": Counter(change.rule for change in file.changes),
        "tests": tests,
        **comparison(file),
    }


def _test(
    name: str, test: TestMode | None, results: list[TestResult], *, is_here: bool = True
) -> _Data:
    seen_mode = next((result.new_mode for result in results if result.new_mode), None)
    return {
        "name": name,
        "line": test.line if test and is_here else None,
        "mode": test.mode if test else seen_mode,
        "reason": test.reason if test else "Seen at run time." if seen_mode else "",
        "runs": [_run(result) for result in results],
    }


def _run(result: TestResult) -> _Data:
    divergence = asdict(result.divergence) if result.divergence else None
    if divergence and divergence["error"] is not None:
        divergence["error"] = f"{divergence['error']:.6g}"  # JSON has no infinity.
    return {
        "device": result.device,
        "verdict": result.verdict,
        "attention": result.needs_attention,
        "reason": "; ".join(filter(None, (result.reason, result.package_note))),
        "detail": result.detail,
        "divergence": divergence,
    }


def _text(path: Path) -> str:
    data = read_module(path) or b""
    try:
        return decode(data).text
    except EncodingError:
        return data.decode("utf-8", "replace")
