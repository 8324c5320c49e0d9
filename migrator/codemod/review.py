"""What the rules have to say about code that was migrated already."""

from collections.abc import Container

from migrator.analysis.names.project import Project
from migrator.model.options import Options
from migrator.model.results import Finding
from migrator.planning.dialect import Dialect
from migrator.rules import all_rules
from migrator.rules.base import File
from migrator.source.source import room_to_recurse


def review(text: str, path: str, project: Project, rules: Container[str]) -> list[Finding]:
    """The findings of the named rules. Raises `SourceError` if `text` cannot be parsed."""
    file = File(project.parse(path, text), project, Options(), Dialect.MIXED, False)
    with room_to_recurse():
        return findings_of(file, rules)


def findings_of(file: File, rules: Container[str]) -> list[Finding]:
    chosen = (r for r in all_rules(eager=False) if r.name in rules and file.options.applies(r.name))
    found = (each for rule in chosen for each in rule.apply(file))
    skipped = file.modes.skipped_lines
    return [each for each in found if isinstance(each, Finding) and each.line not in skipped]
