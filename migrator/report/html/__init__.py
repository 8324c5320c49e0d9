"""One self-contained page for reviewing a migration, a verification, or both.

The page holds its facts as JSON, and its script puts them into the document as text only. It draws
one file at a time, so the size of a tree hardly matters to how fast it opens.
"""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

from migrator.project.model import Migration
from migrator.report.html.content import migration_content, verification_content
from migrator.verify.model import VerifyResult

_SCRIPTS = (
    "dom.js",
    "model.js",
    "marks.js",
    "visits.js",
    "state.js",
    "code.js",
    "curves.js",
    "runs.js",
    "scripts.js",
    "diff.js",
    "file.js",
    "causes.js",
    "overview.js",
    "sidebar.js",
    "app.js",
)


def migration_page(migration: Migration, verification: VerifyResult | None = None) -> bytes:
    return _page(migration_content(migration, verification))


def verification_page(result: VerifyResult) -> bytes:
    return _page(verification_content(result))


def _page(content: dict[str, Any]) -> bytes:
    script = "\n".join(map(_asset, _SCRIPTS))
    page = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" in it, no text can end the element that holds it.
        content=json.dumps(content, separators=(",", ":")).replace("<", r"\u003c"),
    )
    return page.encode()


def _asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text("utf-8")
