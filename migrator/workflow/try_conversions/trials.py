"""Runs the tests on one staged migration after another. TensorFlow is imported only once."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

from migrator.errors import ProjectError
from migrator.model.ids import file_of
from migrator.model.options import Options
from migrator.project.input.source import Input, read_module
from migrator.project.locate_tests import TestIndex
from migrator.project.output.destination import Destination
from migrator.project.output.staging import Stage
from migrator.project.run.one_file import FileMigrator
from migrator.recording.survey import Surveyed
from migrator.report.progress import progress
from migrator.verify.check.checker import Checker, usable_cores
from migrator.verify.check.surveys import as_a_command, survey_commands
from migrator.verify.check.trees import check_trees
from migrator.verify.model import (
    Interrupted,
    Observation,
    Settings,
    TestResult,
    VerifyError,
    VerifyResult,
)
from migrator.verify.run.commands import parse_command
from migrator.workflow.python_2_baseline import Python2Baseline
from migrator.workflow.selected import selected_tests
from migrator.workflow.try_conversions.evidence import Outcomes


class Trials:
    """`selected` has, for each file to run, its path or the ids that were chosen in it."""

    def __init__(
        self,
        source: Input,
        destination: Destination | None,
        stage: Stage,
        settings: Settings,
        baseline: Python2Baseline,
    ) -> None:
        self._baseline = baseline
        self._source, self._stage = source, stage
        self._new = destination.path if destination else source.root
        self._settings = replace(baseline.used_in(settings), trial=True)
        with _as_project_error():
            self._checker = Checker(source.context, stage.root, self._settings)
        try:
            self.selected = selected_tests(source, destination, self._checker)
        except BaseException:
            self._checker.close()
            raise

    def __enter__(self) -> "Trials":
        return self

    def __exit__(self, *_: object) -> None:
        self._checker.close()

    def check(self, outcomes: Outcomes, tests: tuple[str, ...], seed: int = 0) -> VerifyResult:
        if not self.selected:
            return self._nothing()
        self._stage.put(outcomes)
        chosen = (id for test in tests or self.selected for id in self.selected.get(test, [test]))
        paths = tuple(self._source.prefix + test for test in chosen)
        assert self._checker.trial is not None
        self._checker.trial.is_converted = self._converted_in(outcomes)
        return self._run(replace(self._settings, test_paths=paths, commands=(), seed=seed))

    def _converted_in(self, outcomes: Outcomes) -> Callable[[str], bool]:
        source = self._source
        results = [outcome.result for outcome in outcomes.values()]
        index = TestIndex(results, FileMigrator(source, Options()).as_python_3)

        def is_converted(test: str) -> bool:
            found = index.definitions(test.removeprefix(source.prefix))
            return bool(found) and all(definition.converted for _, definition in found)

        return is_converted

    def with_commands(self, outcomes: Outcomes, tests: VerifyResult) -> VerifyResult:
        """Adds the verdicts on the scripts, which no rung affects."""
        if not self._settings.commands:
            return tests
        self._stage.put(outcomes)
        scripts = self._run(replace(self._settings, test_paths=(), find_tests=False))
        notes = list(dict.fromkeys(tests.notes + scripts.notes))
        whole = tests if self.selected else scripts
        return replace(whole, tests=tests.tests + scripts.tests, notes=notes)

    def again(self, outcomes: Outcomes, results: list[TestResult]) -> list[TestResult]:
        """Only for these tests, or with all commands if one is among them."""
        ids = tuple(dict.fromkeys(each.id for each in results if not each.script))
        found = self.check(outcomes, ids) if ids else self._nothing()
        has_commands = any(each.script for each in results)
        return (self.with_commands(outcomes, found) if has_commands else found).tests

    def staged_code(self, outcomes: Outcomes) -> dict[str, bytes]:
        """The modules as they run, by their paths in the source's context."""
        self._stage.put(outcomes)
        paths = {*self._source.modules, *(self._source.prefix + path for path in outcomes)}
        found = {p: read_module(self._stage.root / p) for p in sorted(paths) if p.endswith(".py")}
        return {path: data for path, data in found.items() if data is not None}

    def surveys(
        self, outcomes: Outcomes, tests: VerifyResult
    ) -> Iterator[tuple[str, str, Surveyed | None, str]]:
        """Of each command and test file: its name, its file, what it showed, and how it failed."""
        self._stage.put(outcomes)
        checker, prefix, settings = self._checker, self._source.prefix, self._settings
        checker.settings = settings
        checker.turn_to(self._source.context, self._stage.root)
        commands = [
            parse_command(each, self._stage.root, settings.cwd) for each in settings.commands
        ]
        chains = [[each for each in commands if not each.is_notebook]]
        by_file = defaultdict(list)
        for test in tests.tests:
            by_file[file_of(test.id)].append(replace(test, id=prefix + test.id))
        chains += [
            [command]
            for file, own in by_file.items()
            if (command := as_a_command(file, prefix, own))
        ]
        with _as_project_error(), ThreadPoolExecutor(usable_cores()) as pool:
            found = list(pool.map(lambda each: list(survey_commands(checker, each)), chains))
        for command, (survey, failure) in zip(chain(*chains), chain(*found), strict=True):
            yield command.text, command.file, survey, " ".join(failure.split())

    def check_to_the_end(
        self, old: Outcomes, new: Outcomes, commands: list[str]
    ) -> list[TestResult]:
        """One migration against another, both on TensorFlow 2, with no limit on their runs."""
        settings = Settings(
            ("cpu",),
            timeout=self._settings.timeout,
            tolerances=self._settings.tolerances,
            old_is_migrated=True,
            commands=tuple(each for each in self._settings.commands if each in commands),
            cwd=self._settings.cwd,
            find_tests=False,
            cache=False,
        )
        if not settings.commands:
            return []
        with self._stage.twin(old) as before, self._stage.twin(new) as after, _as_project_error():
            return check_trees(before, after, settings, None).tests

    def _nothing(self) -> VerifyResult:
        return VerifyResult(self._source.root, self._new, "", "", ())

    def _run(self, settings: Settings) -> VerifyResult:
        old, new = self._source.context, self._stage.root
        try:
            with _as_project_error(), progress("Verifying") as update:
                result = check_trees(
                    old, new, settings, lambda done, total, _: update(done, total), self._checker
                )
        except Interrupted as interruption:
            raise Interrupted(self._as_the_user_knows_it(interruption.result)) from interruption
        return self._as_the_user_knows_it(result)

    def _as_the_user_knows_it(self, result: VerifyResult) -> VerifyResult:
        prefix, result = self._source.prefix, self._baseline.told(result)

        def seen(side: Observation | None) -> Observation | None:
            return side and replace(side, path=side.path.removeprefix(prefix))

        tests = [
            replace(
                test,
                id=test.id.removeprefix(prefix),
                rewording=test.rewording
                and replace(test.rewording, path=test.rewording.path.removeprefix(prefix)),
                divergence=test.divergence
                and replace(
                    test.divergence, old=seen(test.divergence.old), new=seen(test.divergence.new)
                ),
                new_graph_at=test.new_graph_at
                and (test.new_graph_at[0].removeprefix(prefix), test.new_graph_at[1]),
                statements=tuple((p.removeprefix(prefix), n, c) for p, n, c in test.statements),
            )
            for test in result.tests
        ]
        return replace(result, old=self._source.root, new=self._new, tests=tests)


@contextmanager
def _as_project_error() -> Iterator[None]:
    try:
        yield
    except VerifyError as error:
        raise ProjectError(str(error)) from error
