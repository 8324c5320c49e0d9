"""`migrator verify OLD NEW`."""

import sys
from pathlib import Path

import click

from migrator.cli import DONE, LEFT_FOR_A_PERSON
from migrator.project.errors import ProjectError
from migrator.project.settings import load_settings
from migrator.project.writing import write_report
from migrator.report.json_report import to_json
from migrator.report.progress import progress
from migrator.report.verify_json import verify_document
from migrator.report.verify_terminal import print_verify
from migrator.verify import verify
from migrator.verify.configured import checker_settings
from migrator.verify.model import DEVICES, Settings, Tolerance, VerifyError, VerifyResult
from migrator.verify.tolerances import parse_tolerance

_PATH = click.Path(path_type=Path)


def _tolerances(_: click.Context, __: click.Parameter, given: list[str]) -> dict[str, Tolerance]:
    try:
        return dict(map(parse_tolerance, given))
    except VerifyError as error:
        raise click.BadParameter(str(error)) from error


def _report_file(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name and name.endswith((".py", ".ipynb")):
        raise click.BadParameter(f"a report would overwrite code in {name}")
    return name


@click.command(
    epilog="Exit status: 0 each test is equivalent or skipped; 1 one is not; 2 an error."
)
@click.argument("old", type=_PATH)
@click.argument("new", type=_PATH)
@click.argument("test_paths", nargs=-1, metavar="[TEST_PATH]...")
@click.option(
    "--device",
    "devices",
    multiple=True,
    type=click.Choice(DEVICES),
    help="Repeatable. Default: the CPU, and the GPU if there is one.",
)
@click.option("--baseline-python", type=_PATH, help="A Python with TensorFlow 1.15, to run OLD.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="SECONDS",
    help=f"For one test. Default: {Settings.timeout:g}.",
)
@click.option("-n", "workers", type=click.IntRange(1), metavar="N", help="Default: all cores.")
@click.option(
    "--tolerance",
    "tolerances",
    multiple=True,
    callback=_tolerances,
    metavar="DTYPE=RTOL,ATOL",
    help="Such as float32=1e-4,1e-6. Repeatable.",
)
@click.option("--no-cache", is_flag=True, help="Run the baseline again even if nothing changed.")
@click.option("--json", metavar="FILE", callback=_report_file, help="Write a report as JSON.")
@click.option("--html", metavar="FILE", callback=_report_file, help="Write a page for review.")
def command(
    old: Path,
    new: Path,
    test_paths: tuple[str, ...],
    devices: tuple[str, ...],
    baseline_python: Path | None,
    timeout: float | None,
    workers: int | None,
    tolerances: dict[str, Tolerance],
    no_cache: bool,
    json: str | None,
    html: str | None,
) -> int:
    """Run the tests of OLD and of NEW, and compare what each fetches and asserts.

    A TEST_PATH is a folder, a file or a test id, relative to both trees.
    """
    project = checker_settings(load_settings(old))
    settings = Settings(
        devices=devices or project.devices,
        baseline_python=baseline_python,
        timeout=timeout or project.timeout,
        workers=workers,
        tolerances={**project.tolerances, **tolerances},
        test_paths=test_paths,
        cache=not no_cache,
    )
    result = run_with_progress(old, new, settings)
    try:
        print_verify(result, sys.stderr if json == "-" else sys.stdout)
    finally:  # The reader of a pipe may have gone.
        _write_reports(result, json, html)
    return DONE if result.ok else LEFT_FOR_A_PERSON


def _write_reports(result: VerifyResult, json: str | None, html: str | None) -> None:
    if json == "-":
        sys.stdout.buffer.write(to_json(verify_document(result)))
    elif json:
        write_report(Path(json), to_json(verify_document(result)))
    if html:
        from migrator.report.html import write_verify_html

        write_verify_html(result, Path(html))


def run_with_progress(old: Path, new: Path, settings: Settings) -> VerifyResult:
    try:
        with progress("Verifying") as update:
            return verify(old, new, settings, lambda done, total, _: update(done, total))
    except VerifyError as error:
        raise ProjectError(str(error)) from error
