"""Tells which files the rules about NumPy's changed behaviour apply to."""

from migrator.analysis.names.import_habits import importers
from migrator.analysis.versions.process import imports_tensorflow
from migrator.rules.base import File


def ran_on_numpy_1(file: File) -> bool:
    """TensorFlow 1 takes no newer NumPy, so its code did, and so did what that code imports."""
    project, modes = file.project, file.modes
    return not modes.is_tensorflow_2 and (
        modes.uses_tensorflow
        or any(
            imports_tensorflow(project.text(path)) for path in importers(project, file.module.path)
        )
    )
