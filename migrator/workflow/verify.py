"""One comparison of two trees, from their settings to the reports."""

import sys
from pathlib import Path

from msgspec import Struct

from migrator.project.errors import ProjectError
from migrator.project.settings import load_settings
from migrator.report.progress import progress
from migrator.report.verify_terminal import print_verify
from migrator.verify import verify
from migrator.verify.configured import checker_settings
from migrator.verify.model import Interrupted, Settings, Tolerance, VerifyError, VerifyResult
from migrator.workflow.output import require_standard_output, write_verify_reports


class VerifyRequest(Struct, frozen=True):
    """What was asked for, before the settings are read."""

    old: Path
    new: Path
    test_paths: tuple[str, ...]
    commands: tuple[str, ...]
    max_runs: int | None
    shell_lines: bool
    devices: tuple[str, ...]
    baseline_python: Path | None
    baseline_env: dict[str, str]
    timeout: float | None
    workers: int | None
    tolerances: dict[str, Tolerance]
    no_cache: bool
    json: str | None
    html: str | None


def run_verification(request: VerifyRequest) -> VerifyResult:
    if "-" in (request.json, request.html):
        require_standard_output()
    try:
        result = run_with_progress(request.old, request.new, _settings(request))
    except Interrupted as interruption:
        _report(interruption.result, json=request.json, html=request.html)
        raise
    _report(result, json=request.json, html=request.html)
    return result


def _report(result: VerifyResult, *, json: str | None, html: str | None) -> None:
    try:
        print_verify(result, sys.stderr if "-" in (json, html) else sys.stdout)
    finally:  # The reader of a pipe may have gone.
        write_verify_reports(result, json=json, html=html)


def _settings(request: VerifyRequest) -> Settings:
    project = checker_settings(load_settings(request.old), request.old)
    return Settings(
        devices=request.devices or project.devices,
        baseline_python=request.baseline_python,
        baseline_env=request.baseline_env,
        timeout=request.timeout or project.timeout,
        workers=request.workers,
        tolerances={**project.tolerances, **request.tolerances},
        test_paths=request.test_paths,
        commands=request.commands or (() if request.test_paths else project.commands),
        find_tests=not request.commands,
        max_runs=request.max_runs or project.max_runs,
        shell_lines=request.shell_lines,
        cache=not request.no_cache,
    )


def run_with_progress(old: Path, new: Path, settings: Settings) -> VerifyResult:
    try:
        with progress("Verifying") as update:
            return verify(old, new, settings, lambda done, total, _: update(done, total))
    except VerifyError as error:
        raise ProjectError(str(error)) from error
