"""`migrator SRC [DST]`."""

from typing import Any

import click

from migrator.cli import DONE, ERROR, LEFT_FOR_A_PERSON
from migrator.cli.options import (
    baseline_env,
    baseline_python,
    cwd,
    python,
    recording,
    refuse_two_baselines,
)
from migrator.settings import VERSIONS
from migrator.workflow.migrate import run_migration
from migrator.workflow.request import Flags, Original, Reports, Request, taken_from

_EPILOG = """\b
Other commands, each with its own --help:
  migrator verify OLD NEW  Run both suites and compare them test by test.
  migrator record OLD DIR  Keep what the original does, to verify without it.
  migrator status PATH     List the TensorFlow 1 that is left.
  migrator checkpoint A B  Convert trained weights for the code of --native.
  migrator baseline        Build a real TensorFlow 1.15 environment.
  migrator rules [RULE]    List the rules, or show one.

\b
Exit status: 0 nothing is left to do; 1 something is left for a person,
--check found a change, or a test is not equivalent; 2 an error."""


@click.command(epilog=_EPILOG, no_args_is_help=True)
@click.argument("src")
@click.argument("dst", required=False)
@click.option("--in-place", is_flag=True, help="Rewrite SRC itself.")
@click.option("--diff", is_flag=True, help="Write nothing; print a diff that git apply accepts.")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if anything would change.")
@click.option(
    "--from",
    "written_for",
    type=click.Choice(VERSIONS),
    help="What SRC was written for, where its code does not say.",
)
@python
@click.option("--eager", is_flag=True, help="Convert sessions to eager execution where safe.")
@click.option(
    "--native", is_flag=True, help="Rewrite models and training too. Implies --eager --verify."
)
@click.option(
    "--inline-helpers", is_flag=True, help="No support module: each file carries what it needs."
)
@click.option("--verify", is_flag=True, help="Run both suites; step back tests that differ.")
@baseline_python("For --verify: a Python with TensorFlow 1.15.")
@baseline_env
@recording
@cwd
@click.option(
    "--test",
    "test_paths",
    multiple=True,
    metavar="PATH",
    help="For --verify: run only this folder, file or test id. Repeatable.",
)
@click.option(
    "--run",
    "commands",
    multiple=True,
    metavar="COMMAND",
    help='For --verify: a script to compare, as "train.py --steps 20". Repeatable.',
)
@click.option(
    "--max-runs",
    type=click.IntRange(1),
    metavar="N",
    help="For --verify: stop a script after N session runs.",
)
@click.option(
    "--update-messages",
    is_flag=True,
    help="For --verify: apply the patterns proposed for reworded errors.",
)
@click.option("--only", multiple=True, metavar="RULE", help="Apply only this rule. Repeatable.")
@click.option("--skip", multiple=True, metavar="RULE", help="Leave out this rule. Repeatable.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes. Default: all cores.")
@click.option("--force", is_flag=True, help="Overwrite files in DST that people have edited.")
@click.option(
    "--all-findings", is_flag=True, help="List every cause and place, not what fits one screen."
)
@click.option("--json", metavar="FILE", help="Write a report as JSON.")
@click.option("--html", metavar="FILE", help="Write a page for reviewing the migration.")
@click.version_option(package_name="migrator", message="migrator %(version)s")
def command(**arguments: Any) -> int:
    """Migrate TensorFlow 1 code in SRC, a folder or a file, to TensorFlow 2 in DST.

    With - as SRC, read standard input and print the result.
    """
    if arguments["native"]:
        arguments |= {"eager": True, "verify": True}
    flags, original = taken_from(arguments, Flags), taken_from(arguments, Original)
    reports = taken_from(arguments, Reports)
    request = Request(**arguments, flags=flags, original=original, reports=reports)
    _refuse_contradictions(request)
    refuse_two_baselines(bool(original.recording), original.baseline_python)
    ending = run_migration(request)
    if ending.failed_to_write:
        return ERROR
    return LEFT_FOR_A_PERSON if ending.left_for_a_person else DONE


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
    for flag, value in (
        ("--baseline-python", request.original.baseline_python),
        ("--baseline-env", request.original.baseline_env),
        ("--recording", request.original.recording),
        ("--cwd", request.original.cwd),
        ("--test", request.original.test_paths),
        ("--run", request.original.commands),
        ("--max-runs", request.original.max_runs),
        ("--update-messages", request.update_messages),
    ):
        if value and not request.verify:
            raise click.UsageError(f"{flag} needs --verify")
    if [request.reports.json, request.reports.html].count("-") + (
        request.diff or request.prints_source
    ) > 1:
        raise click.UsageError("only one thing can go to standard output; name a file for a report")
    for report in (request.reports.json, request.reports.html):
        if report and report.endswith((".py", ".ipynb")):
            raise click.UsageError(f"a report would overwrite code in {report}; name another file")
