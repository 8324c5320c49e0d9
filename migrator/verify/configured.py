"""The checker's settings, from `[tool.migrator]` and from flags."""

from migrator.project.settings import Settings as ProjectSettings
from migrator.verify.model import Settings, Tolerance, VerifyError
from migrator.verify.tolerances import DEFAULT_TOLERANCES


def checker_settings(project: ProjectSettings) -> Settings:
    tolerances = {
        dtype: Tolerance(
            default.rtol if project.rtol is None else project.rtol,
            default.atol if project.atol is None else project.atol,
        )
        for dtype, default in DEFAULT_TOLERANCES.items()
    }
    tolerances |= {dtype: Tolerance(*bounds) for dtype, bounds in project.tolerances.items()}
    timeout = project.timeout or Settings.timeout
    return Settings(devices=project.devices, timeout=timeout, tolerances=tolerances)


def parse_variable(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not name or not equals:
        raise VerifyError(f"{given!r} is not NAME=VALUE")
    return name, value
