"""A migration as JSON. docs/command-line.md describes the fields."""

import json
from typing import Any

from migrator.model import FileResult
from migrator.project.model import Migration

FORMAT = 1


def migration_document(migration: Migration) -> dict[str, Any]:
    from migrator.project.catalog import describe_rules

    used = {change.rule for file in migration.files for change in file.changes}
    return {
        "format": FORMAT,
        "source": str(migration.root),
        "destination": migration.destination and str(migration.destination),
        "written": migration.written,
        "files": [_file_document(file) for file in migration.files],
        "rules": {
            name: {"summary": r.summary, "why_safe": r.why_safe, "mechanical": r.mechanical}
            for name, r in describe_rules().items()
            if name in used
        },
        "requirements": migration.requirements,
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
        "findings": [
            _fields(f, "line", "cell", "rule", "message") | {"cause": f.cause or f.rule}
            for f in file.findings
        ],
        "changes": [
            _fields(c, "rule", "cell", "line", "end_line", "new_line", "new_end_line")
            for c in file.changes
        ],
        "tests": [
            _fields(t, "name", "line", "mode", "reason", "converted", "cause", "refusal")
            for t in file.tests
        ],
    }


def _fields(item: object, *names: str) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}
