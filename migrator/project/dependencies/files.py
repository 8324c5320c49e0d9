"""Finds the dependency files of a tree. It is cheap, for the sake of trees that have none."""

from migrator.knowledge.dependency_files import LOCKS, is_dependency_file
from migrator.model.options import Options
from migrator.project.input.source import Input
from migrator.project.model import Kind, Outcome
from migrator.project.rule_names import DEPENDENCIES


def dependency_outcomes(
    source: Input, outcomes: dict[str, Outcome], options: Options
) -> dict[str, Outcome]:
    """The outcomes of the dependency files that change or get a finding, given all others."""
    if not options.applies(DEPENDENCIES.name):
        return {}
    files = [e for e in source.entries if e.kind is not Kind.FOLDER and not e.is_excluded]
    paths = [entry.path for entry in files if is_dependency_file(entry.path)]
    locks = [e.path for e in files if e.kind is Kind.OTHER and e.path.rpartition("/")[2] in LOCKS]
    if not paths and not locks:
        return {}
    from migrator.project.dependencies.tree import Tree

    return Tree(source, outcomes, paths).outcomes(locks)
