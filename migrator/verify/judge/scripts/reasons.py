"""Puts into words where two runs of a script part, and why."""

from migrator.recording.events import Step
from migrator.verify.compare.scripts.comparison import Comparison, Split
from migrator.verify.compare.scripts.series import AT_THE_END, Channel
from migrator.verify.judge.scripts.causes import OTHER_DRAWS, REHASHED, SLIGHT, Diagnosis
from migrator.verify.judge.scripts.source_lines import ScriptLines, in_words
from migrator.verify.model import Reason


class Reasons:
    def __init__(self, comparison: Comparison, places: ScriptLines) -> None:
        self._comparison, self._places = comparison, places

    def of(self, finding: Diagnosis) -> str:
        split, first = finding.split, finding.first
        if finding.is_slight:
            return (
                f"rounding grows past the tolerance {self._when(first)}, no further than it does "
                f"in the original, and stays below {SLIGHT:.1%}"
            )
        what = f"{self._when(split)}, {self._what(split)}"
        if finding.cause is Reason.CHANGE:
            return what + self._feeds(split)
        if finding.cause is Reason.CHANCE:
            return f"{what}; {self._chance(finding)}"
        fetches_agree = first.run == AT_THE_END and self._comparison.fetched.pairs_as_found()
        advice = "; all that was fetched agrees" if fetches_agree else ""
        if 1 < split.run < AT_THE_END:
            advice = f"; --max-runs {int(split.run) - 1} compares the runs before it"
        since = f", which passed the tolerance {self._when(first)}" * (first.run < split.run)
        return f"{what}; this may be rounding{since}: it moves the original as far{advice}"

    def _when(self, split: Split) -> str:
        old = split.old
        event = old.event_at(split.index)
        if old.source is Channel.SAVED:
            return f"in the {event.name} {event.place.path}"
        if not isinstance(event, Step):
            return "at the end"
        run = f" (run {event.run})" * (split.index < len(old.events))
        return f"at step {split.index + 1} of {in_words(self._places.of(event))}{run}"

    def _what(self, split: Split) -> str:
        name = split.old.name or "a value"
        if split.difference is None:
            counts = len(split.old.values), len(split.new.values)
            return f"only one side goes on: {name} is run {counts[1]} times, and was {counts[0]}"
        variable = "the variable " * (split.old.source is Channel.VARIABLE)
        return f"{variable}{name} differs: {split.difference.summary}"

    def _feeds(self, split: Split) -> str:
        before, after = (series.event_at(split.index) for series in (split.old, split.new))
        if not (split.difference and isinstance(before, Step) and isinstance(after, Step)):
            return ""
        old, new = before.feeds, after.feeds
        changed = [
            name if old[name].startswith("#") else f"{name} ({old[name]} became {new[name]})"
            for name in old
            if new.get(name, old[name]) != old[name]
        ]
        return f"; what is fed differs too: {', '.join(changed[:3])}" if changed else ""

    def _chance(self, finding: Diagnosis) -> str:
        old, new = self._comparison.old, self._comparison.new
        if finding.upset == OTHER_DRAWS:
            return (
                "it depends on unseeded random ops, whose draws cannot be shared, as the original "
                f"builds {len(old.run.draws.seeds)} and the migrated code "
                f"{len(new.run.draws.seeds)}, or others; give them seeds"
            )
        if finding.upset == REHASHED:
            return (
                "it depends on the order of a set of strings, which the two versions of Python "
                "hash differently; sort the set"
            )
        seeds = finding.again.summary.seeds if finding.again else {}
        moving = [at for at, seed in old.summary.seeds.items() if seeds.get(at, seed) != seed]
        cause = "it may read the clock or the system's random bytes, or have threads that race"
        if moving:
            cause = f"the seed at {moving[0]} changes from run to run"
        elif outside := old.summary.saved_outside:
            cause = f"it may resume from {outside[0]}, which all runs share; use a relative path"
        return f"the original does not repeat it either: {cause}"
