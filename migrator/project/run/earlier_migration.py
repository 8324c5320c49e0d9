"""Tells whether a source is itself the result of a migration."""

from migrator.analysis.versions.survey import has_unrecorded_helpers, survey
from migrator.model.options import Options
from migrator.model.past import Past
from migrator.project.input.source import Input
from migrator.project.run.one_file import FileMigrator


def runs_on_tensorflow_2(source: Input, options: Options) -> bool:
    """Then it is its own baseline, and TensorFlow 1 may not even import it."""
    project, memory = FileMigrator(source, options).project, source.memory
    pasts = {path: memory.recall(source.prefix + path).past for path in source.code_paths()}
    if options.written_for == "tf1" or memory.is_unfinished or Past.OLD in pasts.values():
        return False
    is_said_to = (
        options.written_for == "tf2"
        or not {Past.MIGRATED, Past.LEFT_ALONE, Past.NEW}.isdisjoint(pasts.values())
        or has_unrecorded_helpers(project)
    )
    return is_said_to and not survey(project).needs_migration
