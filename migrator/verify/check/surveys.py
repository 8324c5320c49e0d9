"""Runs migrated commands and test files, to see what each of their expressions is."""

from collections.abc import Iterator, Sequence

from migrator.recording.survey import Survey, Surveyed
from migrator.verify.baseline.command_runs import Limits, Runner
from migrator.verify.check.checker import Checker
from migrator.verify.compare.scripts.series import History
from migrator.verify.model import TestResult, Verdict
from migrator.verify.run.commands import Command
from migrator.verify.run.handover import Handover
from migrator.verify.run.tree_files import workspace

_RUNS_TESTS = "_migrator_recorder.recorder.runners.surveyed_tests"


def survey_commands(
    checker: Checker, commands: Sequence[Command]
) -> Iterator[tuple[Surveyed | None, str]]:
    """Each survey, if there is one, and how its run failed, if it did."""
    with workspace() as folder:
        handover, limits = Handover(folder), Limits(None, False)
        for position, command in enumerate(commands):
            job = checker.job(command.file, "cpu", None)
            runner = Runner(
                checker.new, command.kept_out_of([checker.old.root]), limits, handover, folder
            )
            survey = Survey(None if command.module == _RUNS_TESTS else checker.settings.max_runs)
            run = runner.run(job, survey=survey, collects=position + 1 < len(commands)).run
            found = next((each for each in run.events() if isinstance(each, Surveyed)), None)
            handover.accept(History(run).last_checkpoint if found and run.passed else "")
            yield found, "" if run.passed else run.message


def as_a_command(file: str, prefix: str, tests: list[TestResult]) -> Command | None:
    """Only an equivalent test is evidence."""
    others = {test.id for test in tests if test.verdict is not Verdict.EQUIVALENT}
    if not {test.id for test in tests} - others:
        return None
    return Command(file, prefix + file, (prefix + file, *sorted(others)), _RUNS_TESTS)
