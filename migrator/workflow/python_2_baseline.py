"""Python 2 cannot run under the checker, so the first stage's output runs in its place."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from migrator.codemod.python_2.outline import RULE
from migrator.model.options import Options
from migrator.project.input.source import Input, read_module
from migrator.project.model import Kind, Outcome
from migrator.project.output.staging import staged
from migrator.project.run.earlier_migration import runs_on_tensorflow_2
from migrator.project.run.one_file import FileMigrator
from migrator.project.run.whole_tree import migrate_all
from migrator.source.places import Versions
from migrator.verify.model import Settings, TestResult, VerifyResult
from migrator.verify.record.tree import Origin

_CONVERTED = ", converted from Python 2"
_NOTE = (
    "The original is Python 2. The baseline was its conversion to Python 3 (`--only python-2`), "
    "so these verdicts do not cover that conversion."
)


class Python2Baseline:
    """Does nothing for a source that is Python 3."""

    def __init__(self, source: Input, outcomes: dict[str, Outcome], tree: Path | None) -> None:
        self._source, self._tree = source, tree
        self._lines = {
            source.prefix + path: Versions(read_module(source.root / path) or b"", outcome.output)
            for path, outcome in outcomes.items()
            if outcome.output and not path.endswith(".ipynb")
        }

    @property
    def is_migrated(self) -> bool:
        """Whether the original is our own output, or other code for TensorFlow 2."""
        return self._source.piped is None and runs_on_tensorflow_2(self._source, Options())

    def used_in(self, settings: Settings) -> Settings:
        if self._tree is None:
            return settings
        return dataclasses.replace(settings, stand_in_for_old=self._tree, cache=False)

    @property
    def origin(self) -> Origin:
        return Origin(self._line, _CONVERTED, [_NOTE]) if self._tree else Origin()

    def told(self, result: VerifyResult) -> VerifyResult:
        """With the lines of the original, and with what the baseline was."""
        if self._tree is None:
            return result
        return dataclasses.replace(
            result,
            baseline=result.baseline and result.baseline + _CONVERTED,
            tests=list(map(self._at_original_lines, result.tests)),
            notes=[*result.notes, _NOTE],
        )

    def _at_original_lines(self, test: TestResult) -> TestResult:
        replace = dataclasses.replace
        if test.divergence and (old := test.divergence.old):
            old = replace(old, line=self._line(old.path, old.line))
            test = replace(test, divergence=replace(test.divergence, old=old))
        if error := test.rewording:
            lines = tuple(self._line(error.path, line) for line in error.lines)
            test = replace(test, rewording=replace(error, lines=lines))
        if script := test.script:
            curves = tuple(replace(c, line=self._line(c.path, c.line)) for c in script.curves)
            test = replace(test, script=replace(script, curves=curves))
        return test

    def _line(self, path: str, line: int) -> int:
        return self._lines[path].old_line(line) if path in self._lines else line


@contextmanager
def python_2_baseline(
    source: Input, options: Options, *, is_run: bool = True
) -> Iterator[Python2Baseline]:
    """An original is not run where a recording answers for it."""
    stage, outcomes = FileMigrator(source, options).first_stage, {}
    paths = (
        source.prefix + e.path for e in source.entries if e.kind in (Kind.PYTHON, Kind.NOTEBOOK)
    )
    if is_run and any(map(stage.may_convert, paths)):
        alone = Options(only=frozenset([RULE]), inline_helpers=True, python=options.python)
        outcomes = migrate_all(source, alone)
    if not any(outcome.output for outcome in outcomes.values()):
        yield Python2Baseline(source, {}, None)
        return
    with staged(source, {}) as baseline:
        baseline.link_surroundings()
        baseline.put(outcomes)
        yield Python2Baseline(source, outcomes, baseline.root)
