"""The checker's settings, from `[tool.migrator]` and from flags."""

from contextlib import suppress
from pathlib import Path

from migrator.project.settings import ProjectSettings
from migrator.verify.model import Settings, Tolerance, VerifyError
from migrator.verify.scripts.commands import parse_command
from migrator.verify.tolerances import DEFAULT_TOLERANCES


def checker_settings(project: ProjectSettings, old: Path | None = None) -> Settings:
    """It has commands only if the old tree is given."""
    tolerances = {
        dtype: Tolerance(
            default.rtol if project.rtol is None else project.rtol,
            default.atol if project.atol is None else project.atol,
        )
        for dtype, default in DEFAULT_TOLERANCES.items()
    }
    tolerances |= {dtype: Tolerance(*bounds) for dtype, bounds in project.tolerances.items()}
    timeout = project.timeout or Settings.timeout
    return Settings(
        devices=project.devices,
        timeout=timeout,
        tolerances=tolerances,
        commands=_commands(project, old.resolve()) if old and old.is_dir() else (),
        max_runs=project.max_runs,
    )


def _commands(project: ProjectSettings, old: Path) -> tuple[str, ...]:
    """Settings from further up may be about another tree."""
    if project.root == old:
        return project.run
    found = []
    for text in project.run:
        with suppress(VerifyError):
            found.append(parse_command(text, old).text)
    return tuple(found)


def parse_variable(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not name or not equals:
        raise VerifyError(f"{given!r} is not NAME=VALUE")
    return name, value
