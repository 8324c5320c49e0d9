"""`migrator SRC [DST]`."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from migrator.cli import DONE, ERROR, LEFT_FOR_A_PERSON, print_error
from migrator.cli.output import print_diffs, write_reports
from migrator.model import Options, Status
from migrator.project import in_place
from migrator.project.destination import Destination, choose_destination
from migrator.project.model import Migration, Outcome, tests_held_back
from migrator.project.outcomes import migrate_all
from migrator.project.record import load_record
from migrator.project.settings import Settings, load_settings
from migrator.project.source import Source, open_source, piped_source
from migrator.project.sync import Sync
from migrator.report.progress import progress
from migrator.report.terminal import print_summary, printable

if TYPE_CHECKING:
    from migrator.verify.model import VerifyResult

_EPILOG = """\b
Other commands, each with its own --help:
  migrator verify OLD NEW  Run both suites and compare them test by test.
  migrator baseline        Build a real TensorFlow 1.15 environment.
  migrator rules [RULE]    List the rules, or show one.

\b
Exit status: 0 nothing is left to do; 1 something is left for a person,
--check found a change, or a test is not equivalent; 2 an error."""
_KEPT_NOT_VERIFIED = (
    "These verdicts are for the migration, not for the files that were kept; "
    "`migrator verify SRC DST` checks those."
)


@dataclass(frozen=True)
class Request:
    """The arguments, as given."""

    src: str
    dst: str | None
    in_place: bool
    diff: bool
    check: bool
    eager: bool
    verify: bool
    baseline_python: Path | None
    only: tuple[str, ...]
    skip: tuple[str, ...]
    jobs: int | None
    force: bool
    json: str | None
    html: str | None

    @property
    def writes(self) -> bool:
        return not (self.diff or self.check)

    @property
    def prints_source(self) -> bool:
        return self.src == "-" and self.dst is None and self.writes


@click.command(epilog=_EPILOG, no_args_is_help=True)
@click.argument("src")
@click.argument("dst", required=False)
@click.option("--in-place", is_flag=True, help="Rewrite SRC itself.")
@click.option("--diff", is_flag=True, help="Write nothing; print a diff that git apply accepts.")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if anything would change.")
@click.option("--eager", is_flag=True, help="Convert sessions to eager execution where safe.")
@click.option("--verify", is_flag=True, help="Run both suites; step back tests that differ.")
@click.option(
    "--baseline-python",
    type=click.Path(path_type=Path),
    help="For --verify: a Python with TensorFlow 1.15.",
)
@click.option("--only", multiple=True, metavar="RULE", help="Apply only this rule. Repeatable.")
@click.option("--skip", multiple=True, metavar="RULE", help="Leave out this rule. Repeatable.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes. Default: all cores.")
@click.option("--force", is_flag=True, help="Overwrite files in DST that people have edited.")
@click.option("--json", metavar="FILE", help="Write a report as JSON.")
@click.option("--html", metavar="FILE", help="Write a page for reviewing the migration.")
@click.version_option(package_name="migrator", message="migrator %(version)s")
def command(**arguments: Any) -> int:
    """Migrate TensorFlow 1 code in SRC, a folder or a file, to TensorFlow 2 in DST.

    With - as SRC, read standard input and print the result.
    """
    request = Request(**arguments)
    _refuse_contradictions(request)
    settings = load_settings(Path() if request.src == "-" else Path(request.src))
    source = _open(request, settings)
    destination = choose_destination(source, request.dst) if request.dst else None
    options = _options(request, settings, source, destination)

    def migrate(options: Options) -> dict[str, Outcome]:
        with progress("Migrating") as update:
            return migrate_all(source, options, request.jobs, update)

    verification: VerifyResult | None = None
    if request.verify:
        from migrator.cli.verified import migrate_verified

        attempt = migrate_verified(
            source, destination, options, migrate, settings, request.baseline_python
        )
        options, outcomes, verification = attempt.options, attempt.outcomes, attempt.verification
    else:
        outcomes = migrate(options)
    if request.html:
        for outcome in outcomes.values():
            outcome.unpack_texts()
    migration = _deliver(request, source, destination, options, outcomes)
    _report(request, migration, verification)
    if migration.errors:
        return ERROR
    differs = request.check and (migration.pending or migration.foreign)
    unverified = verification is not None and not verification.ok
    return LEFT_FOR_A_PERSON if migration.findings or differs or unverified else DONE


def _refuse_contradictions(request: Request) -> None:
    if "" in (request.src, request.dst):
        raise click.UsageError("a path is empty")
    if request.in_place and (request.dst or not request.writes):
        raise click.UsageError("--in-place goes with none of DST, --diff and --check")
    if request.writes and not (request.dst or request.in_place or request.src == "-"):
        raise click.UsageError("give DST, or one of --in-place, --diff and --check")
    if request.dst == "-":
        raise click.UsageError("DST cannot be -; to print a migrated file, use: migrator - < FILE")
    if request.verify and request.src == "-":
        raise click.UsageError("--verify runs files, so it cannot read standard input")
    if request.baseline_python and not request.verify:
        raise click.UsageError("--baseline-python needs --verify")
    if [request.json, request.html].count("-") + (request.diff or request.prints_source) > 1:
        raise click.UsageError("only one thing can go to standard output; name a file for a report")
    for report in (request.json, request.html):
        if report and report.endswith((".py", ".ipynb")):
            raise click.UsageError(f"a report would overwrite code in {report}; name another file")


def _open(request: Request, settings: Settings) -> Source:
    if request.src == "-":
        return piped_source(sys.stdin.buffer.read())
    return open_source(Path(request.src), settings, Path(request.dst) if request.dst else None)


def _options(
    request: Request, settings: Settings, source: Source, destination: Destination | None
) -> Options:
    only = _rule_names(request.only or settings.only)
    skip = _rule_names(request.skip) | (_rule_names(settings.skip) - _rule_names(request.only))
    options = Options(request.eager or settings.eager, only, skip)
    records = [destination.record_path] if destination else []
    if source.piped is None:
        records.append(in_place.record_path(source))
    held_back = frozenset(test for path in records for test in load_record(path).held_back)
    return replace(options, held_back=held_back)


def _rule_names(given: tuple[str, ...]) -> frozenset[str]:
    if not given:
        return frozenset()
    from migrator.project.catalog import find_rule

    return frozenset(find_rule(name.strip()).name for names in given for name in names.split(","))


def _deliver(
    request: Request,
    source: Source,
    destination: Destination | None,
    options: Options,
    outcomes: dict[str, Outcome],
) -> Migration:
    if destination is not None:
        sync = Sync(source, destination, write=request.writes, force=request.force)
        migration = sync.run(outcomes, options.held_back)
    elif request.in_place and source.piped is None:
        migration = in_place.write_in_place(source, outcomes, options.held_back)
    else:
        migration = in_place.preview(source, outcomes)
    if options.eager:
        migration.held_back = tests_held_back(migration.files, options.held_back)
    if request.diff:
        print_diffs(source, destination, outcomes, migration)
    elif request.prints_source:
        (entry,) = source.entries
        sys.stdout.buffer.write(outcomes[entry.path].output or source.read(entry))
        migration.written = True
    return migration


def _report(request: Request, migration: Migration, verification: "VerifyResult | None") -> None:
    if verification is not None and any(file.status is Status.KEPT for file in migration.files):
        verification.notes.append(_KEPT_NOT_VERIFIED)
    output_is_taken = request.diff or request.prints_source or "-" in (request.json, request.html)
    try:
        _print_results(
            migration, verification, sys.stderr if output_is_taken else sys.stdout, request.check
        )
    finally:  # A reader that stops early, such as `head`, must not cost the errors or the reports.
        for error in migration.errors:
            print_error(printable(error))
        write_reports(migration, verification, json=request.json, html=request.html)


def _print_results(
    migration: Migration, verification: "VerifyResult | None", stream: TextIO, check: bool
) -> None:
    print_summary(migration, stream, check=check)
    if verification is not None:
        from migrator.report.verify_terminal import print_verify

        click.echo(file=stream)
        print_verify(verification, stream)
