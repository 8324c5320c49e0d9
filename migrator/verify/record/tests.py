"""Records one test file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from migrator.recording.events import Check, ExpectedError
from migrator.recording.reading import TestRun
from migrator.verify.baseline.live import LiveBaseline
from migrator.verify.check.checker import Checker, reseeded
from migrator.verify.check.doubts import EQUAL_SEEDS, REDRAWS, may_replay, probe_timeout
from migrator.verify.judge.probing import SCRAMBLINGS, keys_to_scramble
from migrator.verify.model import OTHER_SEEDS
from migrator.verify.run.upsets import AS_WRITTEN, PLAIN, REPLAYABLE, Probes, Upset
from migrator.verify.stored import questions
from migrator.verify.stored.archive import write_archive
from migrator.verify.stored.folder import digests
from migrator.verify.stored.schema import FORMAT, TestsIndex
from migrator.verify.stored.writer import RunWriter

_MOST_TRIPS = 8


def record_tests(
    checker: Checker,
    file: str,
    only: list[str] | None,
    devices: Sequence[str],
    writer: RunWriter,
    archive: Path,
    workspace: Path,
) -> list[TestRun]:
    """Returns the first run of each test on the first device, or why there is none."""
    index = TestsIndex(FORMAT, {}, {}, writer.answers, writer.statements, only, {}, {})
    runs, read = [], {file}
    for device in devices:
        job = replace(checker.job(file, device, only), keep_all_values=True)
        original = LiveBaseline(checker.old, job, workspace)
        first = original.first
        listed = [(test.name, test.line, test.alias) for test in first.collected or ()]
        index.collected[device] = None if first.collected is None else listed
        index.need_the_cpu[device] = sorted(original.need_the_cpu)
        if first.inputs:
            index.packages = first.inputs.packages
            read.update(first.inputs.paths)
        if first.problem:
            writer.add(questions.asked_on(device, 0, questions.PROBLEM), {"": first.problem})
        _Questioning(original, writer, 0).ask_all()
        drawing = [name for name, run in first.tests.items() if run.passed and run.draws.by_chance]
        for seed in OTHER_SEEDS if drawing and device == "cpu" else ():
            again = reseeded(replace(job, only=drawing), seed)
            _Questioning(LiveBaseline(checker.old, again, workspace), writer, seed).ask_of_a_trial()
        runs.append(first.runs)
    index.made_from = digests(checker.old.copies.place, read)
    write_archive(archive, index, writer.members)
    return runs[0]


class _Questioning:
    def __init__(self, original: LiveBaseline, writer: RunWriter, seed: int) -> None:
        self._original, self._writer, self._seed = original, writer, seed
        self._passing = {name: run for name, run in original.first.tests.items() if run.passed}

    def ask_all(self) -> None:
        self.ask_of_a_trial()
        for turn in range(2):
            self._add(questions.of_upset(PLAIN, turn), self._original.again(self._passing))
        unseeded = [name for name, run in self._passing.items() if run.draws.seeds]
        for upset in map(Upset, range(REDRAWS)):
            self._add(questions.of_upset(upset), self._original.again(unseeded, upset))
        if self._original.device != "cpu":
            self._ask_for_outcomes(list(self._original.first.tests), AS_WRITTEN)

    def ask_of_a_trial(self) -> None:
        """A conversion is of no use unless it is equivalent, so nothing is repeated for it."""
        self._add(questions.FIRST, self._original.first.tests)
        several = [name for name, run in self._passing.items() if run.draws.graph_ops > 1]
        self._ask_for_outcomes(several, EQUAL_SEEDS)
        drawing = [name for name, run in self._passing.items() if may_replay(run)]
        self._add(questions.of_upset(REPLAYABLE), self._original.passing(drawing, REPLAYABLE))
        self._scramble()
        self._trip()

    def _scramble(self) -> None:
        for probes in SCRAMBLINGS:
            keys = {
                n: keys_to_scramble(r.events(), probes.whole_file) for n, r in self._passing.items()
            }
            if keys := {name: each for name, each in keys.items() if each}:
                runs = self._probed(replace(probes, scrambled=keys))
                self._add(questions.of_scrambling(probes), {name: runs[name] for name in keys})

    def _trip(self) -> None:
        """With nothing around it, the failure of a check is known to fail the test."""
        exposed: dict[str, list[tuple[str, int]]] = {}
        for name, run in self._passing.items():
            checks = [each for each in run.events() if isinstance(each, Check | ExpectedError)]
            places = {(each.place.path, each.place.line) for each in checks if each.surroundings}
            exposed[name] = sorted(places)
        for turn in range(_MOST_TRIPS):
            tripped = {name: places[turn] for name, places in exposed.items() if places[turn:]}
            for name, run in (self._probed(Probes(tripped=tripped)) if tripped else {}).items():
                self._add(questions.of_tripping(*tripped[name]), {name: run}, outcome_only=True)

    def _probed(self, probes: Probes) -> dict[str, TestRun]:
        names = sorted(self._passing if probes.whole_file else {*probes.scrambled, *probes.tripped})
        return self._original.probed(names, probes, probe_timeout(self._passing[n] for n in names))

    def _ask_for_outcomes(self, names: list[str], upset: Upset) -> None:
        self._add(questions.of_upset(upset), self._original.again(names, upset), outcome_only=True)

    def _add(self, question: str, runs: dict[str, TestRun], outcome_only: bool = False) -> None:
        asked = questions.asked_on(self._original.device, self._seed, question)
        # What a rerun fails with is never shown, and may quote what varies.
        if question != questions.FIRST:
            runs = {name: replace(run, message="", detail="") for name, run in runs.items()}
        self._writer.add(asked, runs, outcome_only=outcome_only)
