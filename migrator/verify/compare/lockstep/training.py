"""One run in lockstep, read into its weights, updates, random numbers and reads."""

from bisect import bisect_right
from collections import defaultdict
from typing import Any

from numpy.typing import NDArray

from migrator.recording.checkpoints import Checkpointed
from migrator.recording.events import Step
from migrator.recording.lockstep import Drawn, Inner, Trained, Update, Weight
from migrator.recording.reading import TestRun
from migrator.recording.values import Array, Value
from migrator.verify.compare.values import RecordedValues

Numbers = NDArray[Any]


class Training:
    def __init__(self, run: TestRun) -> None:
        assert run.script is not None
        self.run, self.stopped = run, run.script.stopped
        self.values = RecordedValues(run.values_file)
        events = run.events()
        self.weights = {each.number: each for each in events if isinstance(each, Weight)}
        self.updates = [each for each in events if isinstance(each, Update)]
        self.draws = [each for each in events if isinstance(each, Drawn)]
        self.steps = [each for each in events if isinstance(each, Step)]
        self.inner = [each for each in events if isinstance(each, Inner)]
        self.checkpoints = [each.map for each in events if isinstance(each, Checkpointed)]
        (self.summary,) = (each for each in events if isinstance(each, Trained))
        self._states: dict[int, dict[int, Value]] = defaultdict(dict)
        for number, weight in self.weights.items():
            self._states[number] |= {0: weight.initial} if weight.initial else {}
        for update in self.updates:
            for key, value in update.values.items():
                self._states[int(key)][update.clock] = value
        self._by_clock = {update.clock: update for update in self.updates}

    def array(self, value: Value) -> Numbers | None:
        return self.values.array(value) if isinstance(value, Array) else None

    def clocks(self, number: int) -> list[int]:
        """At which a weight got a value."""
        return list(self._states[number])

    def state(self, number: int, clock: int) -> Numbers | None:
        clocks = self.clocks(number)
        position = bisect_right(clocks, clock)
        return self.array(self._states[number][clocks[position - 1]]) if position else None

    def update_at(self, clock: int) -> Update | None:
        return self._by_clock.get(clock)

    def gradient(self, number: int, clock: int) -> Numbers | None:
        update = self.update_at(clock)
        return self.array(update.gradients.get(str(number))) if update else None

    def is_judged(self, clock: int) -> bool:
        """Whether the weights of that moment are known."""
        return clock <= self.summary.judged or clock >= self.summary.updates
