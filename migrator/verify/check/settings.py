"""The checker's settings, from `[tool.migrator]` and from flags."""

import os
from contextlib import suppress
from pathlib import Path

from migrator.settings import ProjectSettings
from migrator.source.folders import is_left_out
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES
from migrator.verify.model import Settings, Tolerance, VerifyError
from migrator.verify.run.commands import parse_command


def checker_settings(project: ProjectSettings, old: Path | None = None) -> Settings:
    """It has commands only if the old tree is given."""
    tolerances = {
        dtype: Tolerance(
            default.rtol if project.rtol is None else project.rtol,
            default.atol if project.atol is None else project.atol,
        )
        for dtype, default in DEFAULT_TOLERANCES.items()
    }
    tolerances |= {
        dtype: Tolerance(its.rtol, its.atol) for dtype, its in project.tolerances.items()
    }
    timeout = project.timeout or Settings.timeout
    return Settings(
        devices=project.devices,
        timeout=timeout,
        tolerances=tolerances,
        commands=_commands(project, old.resolve()) if old and old.is_dir() else (),
        max_runs=project.max_runs,
        cwd=project.cwd,
        variables=project.variables,
    )


def _commands(project: ProjectSettings, old: Path) -> tuple[str, ...]:
    """Settings from further up may be about another tree. A command that fits none is an error."""
    if project.root == old:
        return project.run
    found = []
    for text in project.run:
        try:
            found.append(parse_command(text, old, project.cwd).text)
        except VerifyError:
            if not (project.root and _fits_a_folder(text, project.root, project.cwd)):
                raise
    return tuple(found)


def _fits_a_folder(command: str, root: Path, cwd: str) -> bool:
    for folder, inner, _ in os.walk(root):
        inner[:] = [name for name in inner if not is_left_out(os.path.join(folder, name))]
        with suppress(VerifyError):
            parse_command(command, Path(folder), cwd)
            return True
    return False


def parse_variable(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not name or not equals:
        raise VerifyError(f"{given!r} is not NAME=VALUE")
    return name, value
