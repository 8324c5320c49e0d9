"""What the rules have to say about code that was migrated already, and then edited."""

from migrator.analysis.names.project import Project
from migrator.model import Finding, Options
from migrator.planning.dialect import Dialect
from migrator.rules import all_rules
from migrator.rules.base import File


def review(text: str, path: str, project: Project, rules: set[str]) -> list[Finding]:
    """The findings of the named rules. Raises `SourceError` if `text` cannot be parsed."""
    file = File(project.parse(path, text), project, Options(), Dialect.MIXED, False)
    found = (each for rule in all_rules() if rule.name in rules for each in rule.apply(file))
    skipped = file.modes.skipped_lines
    return [each for each in found if isinstance(each, Finding) and each.line not in skipped]
