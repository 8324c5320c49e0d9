"""The original of a test file, as a recording knows it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from migrator.recording.job import Job
from migrator.recording.reading import Recording, TestRun
from migrator.recording.records import Collected
from migrator.verify.judge.probing import keys_to_scramble
from migrator.verify.run.upsets import AS_WRITTEN, PLAIN, Probes, Upset
from migrator.verify.stored import questions
from migrator.verify.stored.answers import Answers
from migrator.verify.stored.folder import StoredRecording, tests_archive
from migrator.verify.stored.schema import TestsIndex

_SHARE_OF_THE_TIMEOUT = 0.1  # What a test is taken to have needed. Its time is not kept.


class RecordedBaseline:
    """`seed` is that of the settings."""

    def __init__(self, stored: StoredRecording, job: Job, workspace: Path, seed: int = 0) -> None:
        self.job, self._stored, self._seed = job, stored, seed
        self._answers: Answers[TestsIndex] | None = None
        self._repeats = 0
        if job.file in stored.manifest.files:
            path = tests_archive(stored.folder, job.file)
            self._answers = Answers(path, TestsIndex, job.device, workspace)

    @property
    def device(self) -> str:
        return self._answers.device if self._answers else self.job.device

    @cached_property
    def changed(self) -> str:
        """A file of the original that is no longer what was recorded."""
        return self._stored.changed_since(self._answers.index.made_from) if self._answers else ""

    @property
    def has_every_test(self) -> bool:
        """Of those that the original had in this file when it was recorded."""
        return self._answers.index.only is None if self._answers else self._stored.manifest.is_whole

    @property
    def collected(self) -> list[Collected] | None:
        listed = self._answers.index.collected.get(self.device) if self._answers else []
        tests = (Collected(*each) for each in listed or ())
        return None if listed is None else [test for test in tests if test.is_in(self.job.only)]

    @cached_property
    def first(self) -> Recording:
        names = [test.name for test in self.collected or ()]
        return Recording(
            collected=self.collected,
            tests=self._runs(questions.FIRST, names),
            problem=self._runs(questions.PROBLEM, [""]).get(""),
            inputs=self._answers.inputs if self._answers else None,
        )

    @property
    def need_the_cpu(self) -> set[str]:
        return set(self._answers.index.need_the_cpu.get(self.device, ()) if self._answers else ())

    def passing(self, names: Iterable[str], upset: Upset = PLAIN) -> dict[str, TestRun]:
        question = questions.of_upset(upset, self._repeats % 2)
        self._repeats += upset == PLAIN
        if upset == AS_WRITTEN and self.device == "cpu":
            question = questions.FIRST
        return {name: run for name, run in self._runs(question, names).items() if run.passed}

    def probed(self, names: list[str], probes: Probes, timeout: float) -> dict[str, TestRun]:
        # Other values were scrambled than the migrated test shares, and nothing follows from that.
        fitting = [
            name
            for name, keys in probes.scrambled.items()
            if keys == keys_to_scramble(self.first.tests[name].events(), probes.whole_file)
        ]
        found = self._runs(questions.of_scrambling(probes), fitting)
        for name, place in probes.tripped.items():
            found |= self._runs(questions.of_tripping(*place), [name])
        return found

    def statement(self, path: str, line: int) -> tuple[int, str]:
        return self._answers.statement(path, line) if self._answers else (line, "")

    def start_over_with_all_values(self) -> None:
        """It has kept something of each."""

    def _runs(self, question: str, names: Iterable[str]) -> dict[str, TestRun]:
        answers, seconds = self._answers, self.job.timeout * _SHARE_OF_THE_TIMEOUT
        if answers is None:
            return {}
        # Only a test that draws random numbers was run under other seeds.
        runs = {
            n: answers.run(question, n, self._seed) or self._unseeded(question, n) for n in names
        }
        return {name: replace(run, seconds=seconds) for name, run in runs.items() if run}

    def _unseeded(self, question: str, name: str) -> TestRun | None:
        assert self._answers is not None
        is_reseeded = not self._seed or self._answers.run(questions.FIRST, name, self._seed)
        return None if is_reseeded else self._answers.run(question, name)
