"""One comparison of two trees, from their settings to the reports."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from migrator.errors import ProjectError
from migrator.model.options import Options
from migrator.project.input.source import open_source, piped_source
from migrator.project.run.remembering import remembering
from migrator.report.progress import progress
from migrator.report.verify_terminal import print_verify
from migrator.settings import load_settings
from migrator.verify import verify
from migrator.verify.check.settings import checker_settings
from migrator.verify.model import Interrupted, Settings, Tolerance, VerifyError, VerifyResult
from migrator.verify.stored.folder import is_recording
from migrator.workflow.output import require_standard_output, write_verify_reports
from migrator.workflow.python_2_baseline import Python2Baseline, python_2_baseline
from migrator.workflow.request import Original, Reports


class VerifyRequest(Struct, frozen=True):
    """What was asked for, before the settings are read."""

    old: Path
    new: Path
    shell_lines: bool
    devices: tuple[str, ...]
    python: str | None
    timeout: float | None
    workers: int | None
    tolerances: dict[str, Tolerance]
    no_cache: bool
    original: Original
    reports: Reports

    @property
    def is_old_a_recording(self) -> bool:
        return self.old.is_dir() and is_recording(self.old)

    @property
    def has_recording(self) -> bool:
        return bool(self.original.recording) or self.is_old_a_recording


def run_verification(request: VerifyRequest) -> VerifyResult:
    if request.reports.take_standard_output:
        require_standard_output()
    with baseline_for(request) as baseline:
        try:
            settings = settings_for(request, baseline)
            result = baseline.told(run_with_progress(request.old, request.new, settings))
        except Interrupted as interruption:
            _report(baseline.told(interruption.result), request.reports)
            raise
    _report(result, request.reports)
    return result


def baseline_for(request: VerifyRequest) -> AbstractContextManager[Python2Baseline]:
    if request.has_recording:
        return nullcontext(Python2Baseline(piped_source(b""), {}, None))
    settings = load_settings(request.old)
    options = Options(python=request.python or settings.python)
    source = open_source(request.old, settings, request.new)
    if not source.is_tree:  # The checker takes the file's own folder for its tree.
        source = replace(source, context=source.root.resolve(), prefix="", modules=[], recorded=[])
    return python_2_baseline(remembering(source, options), options)


def _report(result: VerifyResult, reports: Reports) -> None:
    try:
        print_verify(result, sys.stderr if reports.take_standard_output else sys.stdout)
    finally:  # The reader of a pipe may have gone.
        write_verify_reports(result, reports)


def settings_for(request: VerifyRequest, baseline: Python2Baseline) -> Settings:
    tree = request.new if request.is_old_a_recording else request.old
    project = checker_settings(load_settings(tree), tree)
    settings = Settings(
        devices=request.devices or project.devices,
        baseline_python=request.original.baseline_python,
        baseline_env=request.original.baseline_env,
        timeout=request.timeout or project.timeout,
        workers=request.workers,
        tolerances={**project.tolerances, **request.tolerances},
        test_paths=request.original.test_paths,
        commands=request.original.commands
        or (() if request.original.test_paths else project.commands),
        find_tests=not request.original.commands,
        max_runs=request.original.max_runs or project.max_runs,
        shell_lines=request.shell_lines,
        cache=not request.no_cache,
        recording=request.original.recording,
        cwd=request.original.cwd or project.cwd,
        notes_statements=bool(request.reports.html),
        variables={**project.variables, **load_settings(request.new).variables},
        old_is_migrated=not request.original.baseline_python and baseline.is_migrated,
    )
    return baseline.used_in(settings)


def run_with_progress(old: Path, new: Path, settings: Settings) -> VerifyResult:
    try:
        with progress("Verifying") as update:
            return verify(old, new, settings, lambda done, total, _: update(done, total))
    except VerifyError as error:
        raise ProjectError(str(error)) from error
