"""One comparison of two trees, from their settings to the reports."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from migrator.errors import ProjectError
from migrator.model import Options
from migrator.project.input.source import open_source
from migrator.project.memory.records import remembering
from migrator.report.progress import progress
from migrator.report.verify_terminal import print_verify
from migrator.settings import load_settings
from migrator.verify import verify
from migrator.verify.check.settings import checker_settings
from migrator.verify.model import Interrupted, Settings, Tolerance, VerifyError, VerifyResult
from migrator.workflow.output import require_standard_output, write_verify_reports
from migrator.workflow.python_2_baseline import Python2Baseline, python_2_baseline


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
    python: str | None
    timeout: float | None
    workers: int | None
    tolerances: dict[str, Tolerance]
    no_cache: bool
    json: str | None
    html: str | None


def run_verification(request: VerifyRequest) -> VerifyResult:
    if "-" in (request.json, request.html):
        require_standard_output()
    with _baseline(request) as baseline:
        try:
            settings = baseline.used_in(_settings(request))
            result = baseline.told(run_with_progress(request.old, request.new, settings))
        except Interrupted as interruption:
            _report(baseline.told(interruption.result), json=request.json, html=request.html)
            raise
    _report(result, json=request.json, html=request.html)
    return result


def _baseline(request: VerifyRequest) -> AbstractContextManager[Python2Baseline]:
    settings = load_settings(request.old)
    options = Options(python=request.python or settings.python)
    source = open_source(request.old, settings, request.new)
    if not source.is_tree:  # The checker takes the file's own folder for its tree.
        source = replace(source, context=source.root.resolve(), prefix="", modules=[], recorded=[])
    return python_2_baseline(remembering(source, options), options)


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
