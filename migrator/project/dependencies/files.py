"""Finds the dependency files of a tree. It is cheap, for the sake of trees that have none."""

import re

from migrator.model import Options
from migrator.project.model import Entry, Kind, Outcome
from migrator.project.source import Input

RULE = "dependencies"
_FILES = re.compile(
    r"(?:^|/)(?:setup\.(?:py|cfg)|pyproject\.toml|environment\.ya?ml"
    r"|(?:[^/]*[-_.])?requirements(?:[^/]*|/[^/]+)\.(?:txt|in))$"
)


def dependency_outcomes(
    source: Input, outcomes: dict[str, Outcome], options: Options
) -> dict[str, Outcome]:
    """The outcomes of the dependency files that change or get a finding, given all others."""
    if RULE in options.skip or (options.only and RULE not in options.only):
        return {}
    entries = list(filter(_is_dependency_file, source.entries))
    if not entries:
        return {}
    from migrator.project.dependencies.tree import Tree

    return Tree(source, outcomes, entries).outcomes()


def _is_dependency_file(entry: Entry) -> bool:
    is_file = entry.kind in (Kind.PYTHON, Kind.OTHER) and not entry.is_excluded
    return is_file and _FILES.search(entry.path) is not None
