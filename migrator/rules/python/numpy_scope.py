"""Tells which files the rules about NumPy's changed behaviour apply to."""

from migrator.analysis.names.import_habits import importers
from migrator.analysis.names.project import Project
from migrator.analysis.versions.process import imports_tensorflow
from migrator.analysis.versions.survey import survey
from migrator.rules.base import File


def ran_on_numpy_1(file: File) -> bool:
    """TensorFlow 1 takes no newer NumPy, so its code did, and so did the rest of its project."""
    project, modes = file.project, file.modes
    if modes.is_tensorflow_2:
        return False
    if modes.uses_tensorflow or project.overall(_is_all_old):
        return True
    return project.overall(_an_importer_uses_tensorflow, file.module.path)


def _is_all_old(project: Project) -> bool:
    found = survey(project, as_before=True)
    return bool(found.old) and not found.new


def _an_importer_uses_tensorflow(project: Project, path: str) -> bool:
    return any(imports_tensorflow(project.saved(each)) for each in importers(project, path))
