"""Runs tests again where their first runs leave a doubt: is it chance, and is a check as strong?"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from migrator.recording.lockstep import Drawn
from migrator.recording.reading import TestRun
from migrator.verify.baseline.behaviour import Baseline
from migrator.verify.check.migrated import Migrated
from migrator.verify.compare.align import Alignment, Unsteady
from migrator.verify.compare.draws import pair_draws
from migrator.verify.compare.faults import Fault, Mismatch
from migrator.verify.judge.probing import Runner, probe
from migrator.verify.judge.verdicts import Evidence
from migrator.verify.model import Tolerance
from migrator.verify.run.upsets import REPLAYABLE, Probes, Upset

# A count or an index that depends on the draws can be the same for two seeds by chance.
REDRAWS = 4
# A probe can make a test hang. It has this long, and five times its usual time.
_PROBE_SECONDS = 10.0
EQUAL_SEEDS = Upset(equal_seeds=True)
_MISSES_EQUAL_SEEDS = (
    "the original fails if its random ops all get one seed, and the migrated test does not: "
    "eagerly such ops share a stream, so they never draw the same numbers"
)

Tests = dict[str, Evidence]


class Doubts:
    def __init__(self, old: Baseline, new: Migrated, tolerances: Mapping[str, Tolerance]) -> None:
        self._old, self._new, self._tolerances = old, new, tolerances

    def settle(self, tests: Tests, on_trial: set[str]) -> None:
        """A test on trial is of no use unless it is equivalent, which no repeat can make it."""
        self._share_draws(tests)
        self._replay_numbers(tests)
        repeated = {name: test for name, test in tests.items() if name not in on_trial}
        self._redraw(repeated)
        self._repeat(repeated)
        self._repeat_migrated(repeated)
        self._probe(tests, on_trial)
        self._give_equal_seeds(tests)

    def _share_draws(self, tests: Tests) -> None:
        """Eagerly a test gets other seeds. Having passed with those, it gets the original's."""
        seeds = {}
        for name, test in tests.items():
            if not (_in_doubt(test) and test.new):
                continue
            old, new = test.old.draws.seeds, test.new.draws.seeds
            if old != new:
                test.unshared_draws = bool(old)
                if [op[2] for op in old] == [op[2] for op in new] and old[0][0] is not None:
                    seeds[name] = [op[:2] for op in old]
        for name, run in self._new.taking_seeds(seeds).items():
            run.statements = self._new.first.run_of(self._new.twins()[name]).statements
            tests[name].new, tests[name].unshared_draws = run, False
            tests[name].align(self._tolerances)

    def _replay_numbers(self, tests: Tests) -> None:
        """Where seeds cannot be shared, the numbers can. Only a test that then agrees gains."""
        names = [n for n, test in tests.items() if _in_doubt(test) and may_replay(test.old)]
        names = [name for name in names if _has_the_same_global_seeds(tests[name])]
        olds = self._old.passing(names, REPLAYABLE)
        drawn = {name: draws for name, run in olds.items() if (draws := _draws_of(run))}
        own = self._new.passing(drawn, REPLAYABLE)
        paired = {name: pair_draws(drawn[name], _draws_of(run)) for name, run in own.items()}
        whole = {n: p.seeds for n, p in paired.items() if not (p.only_old or p.only_new)}
        for name, run in self._new.taking_numbers(whole).items():
            test = tests[name]
            assert test.new is not None
            run.statements = test.new.statements
            again = replace(test, old=olds[name], new=run, unshared_draws=False, is_replayed=True)
            again.align(self._tolerances)
            # A probe would compare runs with other numbers than these.
            if again.alignment and not (
                again.alignment.mismatches or again.alignment.counterparts.suspects
            ):
                tests[name] = again

    def _redraw(self, tests: Tests) -> None:
        """Leaves out whatever the original draws from seeds that are not shared."""
        unshared = [name for name, test in tests.items() if test.unshared_draws]
        for redraw in range(REDRAWS):
            for name, run in self._old.passing(unshared, Upset(redraw)).items():
                self._excuse(tests[name], run)
            unshared = [name for name in unshared if _in_doubt(tests[name])]

    def _repeat(self, tests: Tests) -> None:
        """Leaves out whatever the original does not repeat."""
        doubtful = [name for name, test in tests.items() if _in_doubt(test)]
        first, second = (self._old.passing(doubtful) for _ in range(2))
        # Run alone, a test may also differ for want of the tests before it.
        dependent = [
            name
            for name in first.keys() & second.keys()
            if self._disagreements(tests[name].old, first[name])
            and not self._disagreements(first[name], second[name])
        ]
        if dependent and len(doubtful) < len(self._old.first.tests):
            whole = self._old.passing(self._old.first.tests)
            for name in whole.keys() & dependent:
                first[name] = second[name] = whole[name]
        for name in doubtful:
            for run in filter(None, (first.get(name), second.get(name))):
                self._excuse(tests[name], run)

    def _repeat_migrated(self, tests: Tests) -> None:
        """A value that varies only now and then may have done so on the new side."""
        for _ in range(2):
            names = [n for n, test in tests.items() if _in_doubt(test) and not test.agreed_once]
            for name, run in self._new.passing(names).items():
                test = tests[name]
                if test.alignment:
                    again = Alignment(test.old, run, self._tolerances, test.alignment.unsteady)
                    test.agreed_once = not again.mismatches

    def _probe(self, tests: Tests, on_trial: set[str]) -> None:
        undecided = {
            name: test.alignment
            for name, test in tests.items()
            if test.alignment
            and not test.alignment.not_compared
            and all(each.fault.is_doubt for each in test.alignment.mismatches)
            and not (test.alignment.mismatches and name in on_trial)
        }

        def runner(side: Baseline | Migrated) -> Runner:
            def run(probes: Probes) -> dict[str, TestRun]:
                names = sorted(tests if probes.whole_file else {*probes.scrambled, *probes.tripped})
                runs = [run for name in names for run in (tests[name].old, tests[name].new) if run]
                return side.probed(names, probes, probe_timeout(runs))

            return run

        probe(undecided, runner(self._old), runner(self._new))

    def _give_equal_seeds(self, tests: Tests) -> None:
        """Two ops with one seed draw the same numbers in a graph, and eagerly share a stream."""
        names = [name for name, test in tests.items() if _may_share_a_stream(test)]
        passing = self._old.passing(names, EQUAL_SEEDS)
        for name in self._new.passing((n for n in names if n not in passing), EQUAL_SEEDS):
            if alignment := tests[name].alignment:
                alignment.add(Mismatch(None, None, Fault(_MISSES_EQUAL_SEEDS, in_text=True)))

    def _disagreements(self, run: TestRun, again: TestRun) -> Unsteady:
        return Alignment(run, again, self._tolerances).disagreements()

    def _excuse(self, test: Evidence, again: TestRun) -> None:
        assert test.alignment is not None
        if found := self._disagreements(test.old, again):
            test.align(self._tolerances, test.alignment.unsteady | found)


def probe_timeout(runs: Iterable[TestRun]) -> float:
    return _PROBE_SECONDS + 5 * max(run.seconds for run in runs)


def may_replay(original: TestRun) -> bool:
    return bool(original.draws.graph_ops + original.draws.eager_ops and original.draws.by_chance)


def _draws_of(run: TestRun) -> list[Drawn]:
    return [event for event in run.events() if isinstance(event, Drawn)]


def _in_doubt(test: Evidence) -> bool:
    mismatches = test.alignment.mismatches if test.alignment else []
    return bool(mismatches) and not mismatches[0].fault.in_text


def _may_share_a_stream(test: Evidence) -> bool:
    if not test.new or not test.alignment or test.alignment.mismatches:
        return False
    old, new = test.old.draws, test.new.draws
    return min(old.graph_ops, new.eager_ops - old.eager_ops) > 1


def _has_the_same_global_seeds(test: Evidence) -> bool:
    """Or replaying would hide that one has changed."""
    old, new = ({op[0] for op in run.draws.seeds} if run else () for run in (test.old, test.new))
    return old == new
