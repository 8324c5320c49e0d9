"""Runs the tests on one staged migration after another. TensorFlow is imported only once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from migrator.errors import ProjectError
from migrator.model.options import Options
from migrator.project.input.source import Input
from migrator.project.locate_tests import TestIndex
from migrator.project.output.destination import Destination
from migrator.project.output.staging import Stage
from migrator.project.run.one_file import FileMigrator
from migrator.report.progress import progress
from migrator.verify.check.checker import Checker
from migrator.verify.check.trees import check_trees
from migrator.verify.model import Interrupted, Observation, Settings, VerifyError, VerifyResult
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
            return VerifyResult(self._source.root, self._new, "", "", ())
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
