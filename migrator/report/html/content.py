"""The facts that the page shows, as plain data."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from migrator.knowledge.native import CAUSES
from migrator.model.ids import join_id
from migrator.model.results import FileResult, Status
from migrator.project.input.source import read_module
from migrator.project.locate_tests import TestIndex
from migrator.project.model import Migration
from migrator.project.rule_names import NATIVE, RuleInfo, describe_rules
from migrator.report import facts
from migrator.report.causes import GRAPH_MESSAGES, blocked_tests, cause_place
from migrator.report.finding_causes import finding_cause, shared_message
from migrator.report.html.changes import ChangeReader
from migrator.report.html.coverage import coverage_of
from migrator.report.html.hand_edits import as_they_are_held
from migrator.report.html.native import Rewrites
from migrator.report.html.places import Places
from migrator.report.html.runs import attempt_content, path_of, run_content
from migrator.report.html.trees import compared_files
from migrator.report.html.units import Unit, add_runs, all_verified, defined_units
from migrator.storage.writing import digest
from migrator.verify.model import RefusedConversion, TestResult, VerifyResult

_Data = dict[str, Any]


def migration_content(migration: Migration, verification: VerifyResult | None) -> _Data:
    files, edits = as_they_are_held(migration)
    used = {change.rule for file in files for change in file.changes}
    rules = {name: rule for name, rule in describe_rules().items() if name in used}
    notes = [*migration.errors, *facts.notes(migration)]
    if migration.requirements:
        notes.append(f"The migrated code needs {', '.join(migration.requirements)}.")
    if not migration.written:
        notes.append("This is a preview: no file was written.")
    content = _shared_content(migration.root, files, rules, verification, notes)
    for file in content["files"]:
        file["edits"] = edits.get(file["path"], [])
    return {
        "title": "Migration review",
        "old": str(migration.root),
        "new": str(migration.destination or migration.root),
        "errors": len(migration.errors),
        **content,
    }


def verification_content(result: VerifyResult) -> _Data:
    return {
        "title": "Verification",
        "old": str(result.old),
        "new": str(result.new),
        "errors": 0,
        **_shared_content(result.old, compared_files(result), {}, result, [], is_planned=False),
    }


def _shared_content(
    root: Path,
    files: list[FileResult],
    rules: Mapping[str, RuleInfo],
    verification: VerifyResult | None,
    notes: list[str],
    *,
    is_planned: bool = True,
) -> _Data:
    """`is_planned`: the files' tests are those of a migration, with the modes that it chose."""
    results = verification.tests if verification else []
    unknown = {path_of(result) for result in results} - {file.path for file in files}
    files = files + [FileResult(path, Status.UNCHANGED) for path in sorted(unknown)]
    places = Places(files)
    units = {}
    for file in files:
        old, _ = places.sides[file.path]
        units[file.path] = defined_units(file, old.lines, old.line)
    add_runs(units, results, TestIndex(files, lambda path: read_module(root / path)))
    if not is_planned:
        units = {path: [unit for unit in found if unit.runs] for path, found in units.items()}
        for unit in (unit for found in units.values() for unit in found):
            unit.test = None
    # A file's code outside its tests is run by those, and by the tests that it inherits.
    witnesses = defaultdict(list)
    for path, found in units.items():
        for unit in found:
            for witnessed in {path, *map(path_of, unit.runs)}:
                witnesses[witnessed].append(unit)
    reader = ChangeReader(rules, has_verdicts=verification is not None)
    coverage, rewrites = coverage_of(results, places), Rewrites(places)
    has_rewrites = _has_rewrites(files, results)
    refused = {each.conversion: each for each in verification.refused} if verification else {}
    roots = [each.resolve() for each in (verification.new, root)] if verification else []
    return {
        "notes": notes + (verification.notes if verification else []),
        "devices": verification.devices if verification else [],
        "baseline": verification and verification.baseline,
        "target": verification and verification.target,
        "rules": {
            name: {"summary": rule.summary, "why": rule.why_safe, "mechanical": rule.mechanical}
            for name, rule in rules.items()
        },
        "causes": GRAPH_MESSAGES,
        "advice": {cause.code: cause.advice for cause in CAUSES} if has_rewrites else None,
        "files": [
            _file(file, places)
            | {
                "changes": reader.changes(
                    file,
                    *places.sides[file.path],
                    units[file.path],
                    coverage[file.path],
                    is_verified=all_verified(witnesses[file.path]),
                ),
                "units": [
                    _unit(file.path, unit, places, refused, roots) for unit in units[file.path]
                ],
                "replaced": rewrites.runs(file, results) if has_rewrites else [],
                "left": list(rewrites.left(file)) if has_rewrites else [],
            }
            for file in files
        ],
    }


def _has_rewrites(files: list[FileResult], results: list[TestResult]) -> bool:
    rules = {each.rule for file in files for each in (*file.changes, *file.findings)}  # type: ignore[attr-defined]
    scripts = (each for each in results if each.script and each.new_outcome)
    return NATIVE.name in rules or any(
        s.old_used_session and not s.new_used_session for s in scripts
    )


def _file(file: FileResult, places: Places) -> _Data:
    old, _ = places.sides[file.path]
    return {
        "path": file.path,
        "status": file.status,
        "digest": digest(ascii((file.path, file.before, file.after, file.findings)).encode())[:16],
        "text": "".join(f"{line}\n" for line in old.lines),
        "findings": [
            {
                "place": places.at(file.path, finding.line, finding.cell),
                "rule": finding.rule,
                "cause": finding_cause(finding),
                "message": finding.message,
                "shared": shared_message(finding_cause(finding)),
                "tests": finding.tests,
            }
            for finding in file.findings
        ],
        "graphFunctions": [
            {"name": f.name, "reason": f.reason, "place": places.at(file.path, f.line, None)}
            for f in file.graph_functions
        ],
        "blocked": blocked_tests(file),
    }


def _unit(
    path: str,
    unit: Unit,
    places: Places,
    refused: Mapping[str, RefusedConversion],
    roots: list[Path],
) -> _Data:
    seen_mode = next((run.new_mode for run in unit.runs if run.new_mode), None)
    content: _Data = {
        "name": unit.name,
        "line": unit.line,
        "first": unit.lines.start,
        "last": unit.lines.stop - 1,
        "rung": unit.rung if unit.test or unit.users is not None else None,
        "mode": seen_mode,
        "reason": "",
        "runs": [run_content(run, places, roots) for run in unit.runs],
    }
    if unit.users is not None:
        return content | {"users": [user.name for user in unit.users]}
    if test := unit.test:
        mode = "both-modes" if test.both_modes else test.mode
        content |= {"mode": mode, "reason": "" if test.converted else test.reason}
        if attempt := refused.get(join_id(path, test.name)) or refused.get(
            (test.held_as or [""])[0]
        ):
            content["attempt"] = attempt_content(attempt, places)
        if test.cause:
            place = places.at(*cause_place(path, test))
            content |= {"cause": test.cause, "place": place, "holder": test.cause_function}
    return content
