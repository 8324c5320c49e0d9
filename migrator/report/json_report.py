"""A migration as JSON. docs/formats.md describes the fields."""

import json
from typing import Any

from migrator.model.results import FileResult, TestMode
from migrator.project.model import Migration
from migrator.report.causes import cause_place, finding_causes, graph_causes, holding_functions
from migrator.report.facts import notes
from migrator.report.finding_causes import finding_cause

FORMAT = 1


def migration_document(migration: Migration) -> dict[str, Any]:
    from migrator.project.rule_names import describe_rules

    used = {change.rule for file in migration.files for change in file.changes}
    return {
        "format": FORMAT,
        "source": str(migration.root),
        "destination": migration.destination and str(migration.destination),
        "written": migration.written,
        "files": [_file_document(file) for file in migration.files],
        "causes": [
            {
                "cause": cause.code,
                "kind": kind,
                "message": cause.message,
                "tests": cause.tests,
                "places": [p._asdict() | {"count": n} for p, n in cause.places.most_common()],
            }
            for kind, ranked in (("finding", finding_causes), ("graph", graph_causes))
            for cause in ranked(migration.files)
        ],
        "holding_functions": [
            _fields(function, "name", "cause", "tests") | function.place._asdict()
            for function in holding_functions(migration.files)
        ],
        "rules": {
            name: {"summary": r.summary, "why_safe": r.why_safe, "mechanical": r.mechanical}
            for name, r in describe_rules().items()
            if name in used
        },
        "requirements": migration.requirements,
        "notes": notes(migration),
        "pending": migration.pending,
        "ignored": migration.ignored,
        "foreign": migration.foreign,
        "held_back": migration.held_back,
        "errors": migration.errors,
    }


def to_json(document: dict[str, Any]) -> bytes:
    return json.dumps(document, indent=1).encode() + b"\n"


def _file_document(file: FileResult) -> dict[str, Any]:
    return {
        "path": file.path,
        "status": file.status,
        "left_alone": file.left_alone,
        "left": file.left,
        "signatures": file.signatures,
        "replaced_runs": [_fields(each, "line", "path", "function") for each in file.replaced_runs],
        "findings": [
            _fields(f, "line", "cell", "rule", "message") | {"cause": finding_cause(f)}
            for f in file.findings
        ],
        "changes": [
            _fields(c, "rule", "cell", "line", "end_line", "new_line", "new_end_line")
            for c in file.changes
        ],
        "tests": [_test_document(file.path, test) for test in file.tests],
        "shared": [_fields(each, "name", "line", "rung", "users") for each in file.shared],
        "graph_functions": [
            _fields(each, "name", "line", "cause", "reason") for each in file.graph_functions
        ],
    }


def _test_document(path: str, test: TestMode) -> dict[str, Any]:
    return {
        **_fields(test, "name", "line", "end_line", "cell", "mode", "reason", "converted", "rung"),
        **_fields(test, "cause", "refusal", "cause_function", "both_modes"),
        "cause_place": cause_place(path, test)._asdict() if test.cause else None,
    }


def _fields(item: object, *names: str) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}
