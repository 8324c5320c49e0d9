"""The last line of a run that executed none of the code."""

import os
import shlex

from migrator.project.model import Migration

_NOTHING_RAN = "No code was run, so the result is unchecked."


def nothing_ran(migration: Migration, options: list[str], src: str) -> str:
    """`options` are those that shaped the result, and `src` is as the user gave it."""
    has_tests = any(file.tests for file in migration.files)
    script = [] if has_tests else ["--run", "SCRIPT.py"]
    source, destination = _as_argument(src), migration.destination
    if src == "-":
        how, words = "Save both versions, and check it with", ["verify", "OLD", "NEW"]
    elif destination is None and migration.written:
        how = "With the original in OLD, from version control, check it with"
        words = ["verify", "OLD", _as_argument(str(migration.root))]
    elif destination is not None and migration.written and os.path.isdir(src):
        how, words = "Check it with", ["verify", source, _as_argument(str(destination))]
    else:
        into = [_as_argument(str(destination))] if destination else []
        how, words = "Check it with", [source, *into, *options, "--verify"]
    return f"{_NOTHING_RAN} {how}: {shlex.join(['migrator', *words, *script])}"


def towards_native(migration: Migration) -> str:
    """For `--eager` on a tree whose sessions are in scripts."""
    has_sessions = any("session" in file.left for file in migration.files)
    if not has_sessions or any(file.tests for file in migration.files):
        return ""
    return (
        "--eager converts only tests. To take the sessions out of scripts: --native --run SCRIPT.py"
    )


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
