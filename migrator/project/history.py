"""Tells whether a source is itself the result of a migration."""

from migrator.analysis.versions.survey import survey, was_migrated
from migrator.model import Options
from migrator.project.files import FileMigrator
from migrator.project.source import Input


def runs_on_tensorflow_2(source: Input, options: Options) -> bool:
    """Then it is its own baseline, and TensorFlow 1 may not even import it."""
    project = FileMigrator(source, options).project
    is_said_to = options.written_for == "tf2" or was_migrated(project)
    return options.written_for != "tf1" and is_said_to and not survey(project).needs_migration
