"""Measures the strength of two tests against each other, where reading them does not settle it.

Both are run again with the values that they share scrambled: their checks must then see the same
operands, and fail together. A check whose failure could be swallowed is made to fail.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from migrator.recording.events import (
    MAY_SWALLOW,
    Check,
    Event,
    Fetch,
)
from migrator.recording.reading import TestRun
from migrator.recording.values import Array
from migrator.verify.compare.align import Alignment
from migrator.verify.compare.by_element import is_covered
from migrator.verify.compare.checks import Assertion, forms, operand_difference, steps, swapped
from migrator.verify.compare.counterparts import Suspect
from migrator.verify.compare.faults import Fault, Mismatch, doubt
from migrator.verify.compare.values import Comparer, RecordedValues, fingerprint, form
from migrator.verify.model import Tolerance
from migrator.verify.run.upsets import Probes

_MAX_TRIPS = 3
_ROUNDING = Tolerance(1e-4, 1e-6)  # Scrambled operands that disagree do so by far more.
_CONVERSIONS = {"array", "asarray", "list", "tuple", "tolist", "item", "copy", "astype", "decode"}
_CONVERSIONS |= {"encode", "int", "float", "str", "bool", "len", "shape", "ndim", "size", "type"}
_CONVERSIONS |= {"dtype", "asanyarray", "float32", "float64", "int32", "int64", "getattr", "next"}
SCRAMBLINGS = (Probes(), Probes(upwards=True), Probes(upwards=True, whole_file=True))
_Suspects = dict[str, list[Suspect]]
_Turn = tuple[object, ...]


Runner = Callable[[Probes], Mapping[str, TestRun]]


def probe(tests: Mapping[str, Alignment], run_old: Runner, run_new: Runner) -> None:
    """Adds what it finds to each alignment."""
    _scramble(
        {name: test for name, test in tests.items() if test.counterparts.suspects}, run_old, run_new
    )
    _trip({name: test for name, test in tests.items() if not test.mismatches}, run_old, run_new)


def _scramble(tests: dict[str, Alignment], run_old: Runner, run_new: Runner) -> None:
    def attempt(suspects: _Suspects, probes: Probes) -> _Suspects:
        """Returns those that it did not reach."""
        keys = {n: _keys(tests[n], probes.whole_file) for n, each in suspects.items() if each}
        keys = {name: both for name, both in keys.items() if both[0]}
        unreached = dict(suspects)
        if keys:
            old = run_old(replace(probes, scrambled={n: both[0] for n, both in keys.items()}))
            new = run_new(replace(probes, scrambled={n: both[1] for n, both in keys.items()}))
            for name in keys.keys() & old.keys() & new.keys():
                if old[name].scrambled:
                    unreached[name] = _judge(tests[name], suspects[name], old[name], new[name])
        return unreached

    every = {
        name: [
            each
            for each in test.counterparts.suspects
            if test.shared_fetches() or _may_lose_more(each)
        ]
        for name, test in tests.items()
    }
    unreached = attempt(every, SCRAMBLINGS[0])
    # One set of wrong values does not tell `x` from `min(x, 5)`.
    again = {
        name: [each for each in suspects if _is_worked_out(each) or each in unreached[name]]
        for name, suspects in every.items()
        if all(each.fault.is_doubt for each in tests[name].mismatches)
    }
    still = attempt(again, SCRAMBLINGS[1])
    unreached = {name: [s for s in still[name] if s in unreached[name]] for name in again}
    # A scrambled index can end a test early, and a test can need those before it.
    for name, suspects in attempt(unreached, SCRAMBLINGS[2]).items():
        for first in suspects[:1]:
            reason = f"what {first.old.name} checks is worked out in a way not shown to agree"
            tests[name].add(Mismatch(first.old, first.new[0], doubt(reason)))


def _may_lose_more(suspect: Suspect) -> bool:
    """Whether the new check uses a further function, or takes one operand from the other."""
    before, after = (
        {call for c in checks for o in c.origins if o for call in o.calls.split()}
        for checks in ([suspect.old], suspect.new)
    )
    uses_more = not after <= before | _CONVERSIONS
    return suspect.one_for_one and (uses_more or _is_newly_entangled(suspect))


def _is_newly_entangled(suspect: Suspect) -> bool:
    return suspect.new[0].entangled and not suspect.old.entangled


def _is_worked_out(suspect: Suspect) -> bool:
    """Whether either test does more to a value than fetch it."""
    used = {step for check in (suspect.old, *suspect.new) for step in steps(check)}
    return not used <= {"fetch", "?", "constant", ""}


def _keys(test: Alignment, only_floats: bool) -> tuple[list[str], list[str]]:
    pairs = [pair for pair in test.shared_fetches() if not only_floats or _is_float(pair[0])]
    return _keys_of(old for old, _ in pairs), _keys_of(new for _, new in pairs)


def keys_to_scramble(events: Iterable[Event], only_floats: bool) -> list[str]:
    """Of an original whose migration shares all its values."""
    fetches = (each for each in events if isinstance(each, Fetch) and each.role != "effect")
    return _keys_of(each for each in fetches if not only_floats or _is_float(each))


def _is_float(fetch: Fetch) -> bool:
    return form(fetch.value)[0].startswith(("float", "complex"))


def _keys_of(fetches: Iterable[Fetch]) -> list[str]:
    return sorted({fetch.value.key for fetch in fetches if isinstance(fetch.value, Array)})


def _turns(events: Sequence[Event]) -> Iterator[tuple[Check, _Turn]]:
    """Each check with its statement, and which execution of that it is from."""
    counts: Counter[object] = Counter()
    for event in events:
        if type(event) is Check:
            statement = event.place.statement
            counts[statement] += event.place.part == [0]
            yield event, (statement, counts[statement])


class _Again:
    """Finds the checks of a first run in a probed one."""

    def __init__(self, first: Sequence[Event], probed: TestRun) -> None:
        self._turns = {check.position: turn for check, turn in _turns(first)}
        self._claims: dict[_Turn, list[Check]] = {}
        for check, turn in _turns(probed.events()):
            self._claims.setdefault(turn, []).append(check)

    def statement(self, check: Check) -> list[Check]:
        return self._claims.get(self._turns.get(check.position, ()), [])

    def claim(self, check: Check) -> Check | None:
        part = check.place.part
        return next((each for each in self.statement(check) if each.place.part == part), None)


def _judge(test: Alignment, suspects: list[Suspect], old: TestRun, new: TestRun) -> list[Suspect]:
    """Returns the suspects that the probe did not reach."""
    before, after = _Again(test.old_events, old), _Again(test.new_events, new)
    comparer = replace(
        test.operands, old=RecordedValues(old.values_file), new=RecordedValues(new.values_file)
    )
    comparer = replace(comparer, floor=max(comparer.floor, _ROUNDING, key=lambda each: each.rtol))
    unreached = []
    for suspect in suspects:
        was, now = before.statement(suspect.old), list(map(after.statement, suspect.new))
        if not was or not all(now) or (_may_lose_more(suspect) and _says_nothing(suspect, was)):
            unreached.append(suspect)
            continue
        claim, others = before.claim(suspect.old), list(map(after.claim, suspect.new))
        is_whole = claim is not None and all(others)  # Or an earlier part of a statement failed.
        is_compared = is_whole and (suspect.one_for_one or suspect.by_pieces)
        agree = not is_compared or _all_agree(suspect, claim, others, comparer)
        misses = not was[0].held and all(statement[0].held for statement in now)
        name = suspect.old.name
        if misses and not (is_compared and agree):
            reason = (
                f"given wrong values, {name} fails in the original, and nothing in its place does"
            )
            # It may check a value that the original never fetched, and that was not scrambled.
            fault = Fault(reason, in_text=True, unproven=test.fetches_more)
            test.add(Mismatch(suspect.old, suspect.new[0], fault))
        elif not agree:
            reason = f"given wrong values, {name} no longer sees the same operands"
            test.add(Mismatch(suspect.old, suspect.new[0], doubt(reason)))
    return unreached


def _says_nothing(suspect: Suspect, probed: list[Check]) -> bool:
    """The old operands do not come from the scrambled values, or both were scrambled alike."""
    if _is_newly_entangled(suspect):
        return probed[0].held
    operands = list(map(fingerprint, suspect.old.operands))
    return any(list(map(fingerprint, each.operands)) == operands for each in probed)


def _all_agree(suspect: Suspect, old: Any, new: list[Any], comparer: Comparer) -> bool:
    if suspect.by_pieces:
        return is_covered(old, new, comparer, lambda a, b: _agree(a, b, comparer))
    return _agree(old, new[0], comparer)


def _agree(old: Check, new: Check, comparer: Comparer) -> bool:
    return any(
        not operand_difference(before, after, comparer)
        for before in forms(old)
        for each in forms(new)
        for after in (each, swapped(each))
    )


def _trip(tests: dict[str, Alignment], run_old: Runner, run_new: Runner) -> None:
    exposed = {name: _exposed(test) for name, test in tests.items()}
    for turn in range(_MAX_TRIPS):
        pairs = {name: each[turn] for name, each in exposed.items() if each[turn:]}
        tripped = _survivals(run_new, {name: new for name, (_, new) in pairs.items()})
        survived = [name for name in tripped if tripped[name]]
        originals = _survivals(run_old, {name: pairs[name][0] for name in survived})
        for name in survived:
            old, new = pairs[name]
            if not originals.get(name):
                reason = f"the migrated test would now swallow a failure of {new.name}"
                is_unknown = name not in originals and bool(old.surroundings)
                tests[name].add(Mismatch(old, new, Fault(reason, None, True, is_unknown)))
    for name, each in exposed.items():
        for old, new in each[_MAX_TRIPS:]:
            if old.surroundings != new.surroundings:
                reason = f"a failure of {new.name} might not reach the test's result"
                tests[name].add(Mismatch(old, new, doubt(reason)))


def _exposed(test: Alignment) -> list[tuple[Assertion, Assertion]]:
    """The checks that something new, or something that can swallow failures, stands around."""
    found: dict[object, tuple[Assertion, Assertion]] = {}
    for old, new in test.counterparts.pairs():
        around = set(new.surroundings)
        if MAY_SWALLOW in around or not around <= set(old.surroundings):
            found.setdefault((new.place.path, new.place.line), (old, new))
    return sorted(found.values(), key=lambda p: p[0].surroundings == p[1].surroundings)


def _survivals(run: Runner, checks: dict[str, Assertion]) -> dict[str, bool]:
    if not checks:
        return {}
    runs = run(Probes(tripped={name: (c.place.path, c.place.line) for name, c in checks.items()}))
    return {name: runs[name].outcome in ("passed", "skipped") for name in checks if name in runs}
