"""Bold and shared conversions, against a codemod and a checker whose answers are known."""

from dataclasses import replace
from pathlib import Path

import pytest
from driver import options_of

from migrator.model.results import FileResult, Mode, Rung, SharedConversion, Status, TestMode
from migrator.project.model import Outcome, pack
from migrator.verify.model import (
    ORIGINAL_VARIES,
    RefusedConversion,
    TestResult,
    Verdict,
    VerifyResult,
)
from migrator.workflow.try_conversions.search import Ladder

FILE = "a_test.py"
RUNGS = {
    "A::test_bold": Rung.BOLD,
    "A::test_user": Rung.BOLD,
    "A::test_pinned": Rung.DEFAULT,
    "A::test_proved": Rung.PROVED,
    "B::test_other": Rung.BOLD,
}
HELPER, USERS = "A::helper", ("A::test_user", "A::test_pinned")
EVERY = {HELPER, *RUNGS} - {"A::test_pinned"}
TEXT = """\
class A:
  def test_bold(self): self.evaluate(1)
  def test_user(self): self.helper()
  def test_pinned(self): self.helper()
  def test_proved(self): self.evaluate(1)
  def helper(self): self.evaluate(1)
class B:
  def test_other(self): self.evaluate(1)
"""
STATEMENTS = {
    line.split()[1].partition("(")[0]: (FILE, number, line.index("self."))
    for number, line in enumerate(TEXT.splitlines(), 1)
    if "def" in line
}


def migrate(options):
    def is_written(name, rung):
        is_allowed = (
            rung is Rung.PROVED
            or options.decided.try_bold
            or (key(name), "r") in options.decided.bold
        )
        return (
            rung is not Rung.DEFAULT
            and is_allowed
            and (key(name), "d") not in options.decided.held_back
        )

    shared = [SharedConversion(HELPER, 1, "d", Rung.BOLD, "r", USERS)]
    shared *= is_written(HELPER, Rung.BOLD)
    tests = [
        TestMode(name, 1, Mode.EAGER, "", "d", True, rung=rung, reach="r")
        if is_written(name, rung) and (shared or name not in USERS)
        else TestMode(name, 1, Mode.GRAPH, "", "d")
        for name, rung in RUNGS.items()
    ]
    names = [each.name for each in [*shared, *(test for test in tests if test.converted)]]
    result = FileResult(FILE, Status.CHANGED, tests=tests, shared=shared)
    return {FILE: Outcome(result, pack(f"{TEXT}# {' '.join(names)}".encode()))}


def key(name):
    return f"{FILE}::{name}"


def converted(outcomes):
    return set(outcomes[FILE].output.decode().partition("#")[2].split())


def climb(differences=lambda *_: None, options=None, selected=RUNGS):
    """`differences(name, converted, seed)` gives the fields in which a result is not the best."""
    rounds = []

    def check(outcomes, tests, seed=0):
        rounds.append((tests, seed))
        results = []
        for name in selected:
            if not tests or key(name).startswith(tests):
                ran = [name.partition("::")[2], *["helper"] * (name in USERS)]
                result = TestResult(key(name), "cpu", Verdict.EQUIVALENT, "", compared=1)
                result = replace(result, old_outcome="passed", new_outcome="passed")
                result = replace(result, statements=tuple(STATEMENTS[each] for each in ran))
                changed = differences(name, converted(outcomes), seed)
                results.append(replace(result, **changed or {}))
        return VerifyResult(Path(), Path(), "", "", ("cpu",), results)

    attempt = Ladder(migrate, check, {FILE: TEXT.encode()}.get).climb(
        options or options_of(eager=True)
    )
    assert not attempt.options.decided.try_bold
    assert migrate(attempt.options) == attempt.outcomes
    objections = {name.partition("::")[2]: why for (name, _), why in attempt.causes.items()}
    return attempt, objections, rounds


def test_one_run_is_enough_when_all_is_equivalent():
    attempt, objections, rounds = climb()
    assert (converted(attempt.outcomes), objections, rounds) == (EVERY, {}, [((), 0)])
    assert attempt.options.decided.bold == {(key(name), "r") for name in EVERY - {"A::test_proved"}}


@pytest.mark.parametrize(
    ("fields", "objection"),
    [
        ({"verdict": Verdict.DIFFERENT}, "different"),
        ({"verdict": Verdict.INCONCLUSIVE}, "inconclusive"),
        ({"verdict": Verdict.SKIPPED}, "no-evidence"),
        ({"new_used_session": True}, "still-a-graph"),
        ({"new_mode": Mode.GRAPH}, "still-a-graph"),
        ({"statements": ()}, "unrun-code"),
    ],
)
def test_a_bold_conversion_without_evidence_steps_down(fields, objection):
    bold = "A::test_bold"
    attempt, objections, rounds = climb(lambda name, now, _: name == bold in now and fields)
    assert (converted(attempt.outcomes), objections) == (EVERY - {bold}, {bold: objection})
    assert (attempt.verification.ok, rounds) == (True, [((), 0), ((FILE,), 0)])


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"verdict": Verdict.DIFFERENT, "reason": "1 became 2"}, ("different", "1 became 2", "")),
        ({"statements": ()}, ("unrun-code", "a statement never ran", "self.evaluate(1)")),
    ],
)
def test_a_refusal_is_explained(fields, told):
    attempt, _, _ = climb(lambda name, now, _: name == "A::test_bold" in now and fields)
    assert attempt.verification.refused == [RefusedConversion(key("A::test_bold"), *told)]


def test_a_proved_conversion_must_run_whole_too():
    _, objections, _ = climb(lambda name, *_: name == "A::test_proved" and {"statements": ()})
    assert objections == {"A::test_proved": "unrun-code"}


FAILS = {"verdict": Verdict.BASELINE_FAILED, "old_outcome": "failed"}


@pytest.mark.parametrize(
    ("by_seed", "seeds", "is_kept"),
    [
        ({}, [1, 2, 3], True),
        ({2: {"verdict": Verdict.DIFFERENT}}, [1, 2], False),
        ({1: {"verdict": Verdict.INCONCLUSIVE}}, [1], False),
        ({3: FAILS}, [1, 2, 3], False),
    ],
)
def test_a_bold_test_that_draws_must_hold_under_each_other_seed(by_seed, seeds, is_kept):
    bold = "A::test_bold"
    _, objections, rounds = climb(
        lambda name, _, seed: name == bold and {"draws": True, **by_seed.get(seed, {})}
    )
    assert [each for each in rounds if each[1]] == [((key(bold),), seed) for seed in seeds]
    assert objections == ({} if is_kept else {bold: "other-seed"})


def test_shared_code_that_harms_a_pinned_user_is_held_back_and_nothing_else():
    attempt, objections, _ = climb(
        lambda name, now, _: (
            name == "A::test_pinned" and HELPER in now and {"verdict": Verdict.INCONCLUSIVE}
        )
    )
    assert (objections, attempt.verification.ok) == ({HELPER: "harms-others"}, True)
    assert converted(attempt.outcomes) == EVERY - {HELPER, "A::test_user"}


def test_a_user_that_fails_anyway_costs_no_conversion():
    fails = {"verdict": Verdict.DIFFERENT, "new_outcome": "failed"}
    attempt, _, rounds = climb(lambda name, *_: name == "A::test_pinned" and fails)
    assert (converted(attempt.outcomes), len(rounds)) == (EVERY, 2)


def test_a_neighbour_whose_original_varies_costs_no_conversion():
    varies = {"verdict": Verdict.INCONCLUSIVE, "not_compared": 1, "reason": ORIGINAL_VARIES}
    attempt, _, _ = climb(lambda name, now, _: name == "A::test_pinned" and now and varies)
    assert converted(attempt.outcomes) == EVERY


@pytest.mark.parametrize(
    "then",
    [None, {"verdict": Verdict.INCONCLUSIVE, "not_compared": 1, "reason": ORIGINAL_VARIES}],
)
def test_a_neighbour_that_differs_only_once_costs_no_conversion(then):
    results = iter([{"verdict": Verdict.DIFFERENT}])
    attempt, _, _ = climb(
        lambda name, now, _: name == "A::test_pinned" and now and next(results, then)
    )
    assert converted(attempt.outcomes) == EVERY
    assert not attempt.verification.ok  # What was seen is still reported.


def test_a_harmful_neighbour_costs_only_its_class():
    attempt, _, _ = climb(
        lambda name, now, _: (
            name == "A::test_pinned" and "A::test_bold" in now and {"verdict": Verdict.DIFFERENT}
        )
    )
    assert (converted(attempt.outcomes), attempt.verification.ok) == ({"B::test_other"}, True)


def test_shared_code_goes_with_its_last_converted_user_in_the_same_round():
    attempt, _, rounds = climb(
        lambda name, now, _: name == "A::test_user" in now and {"verdict": Verdict.DIFFERENT}
    )
    assert (converted(attempt.outcomes), len(rounds)) == (EVERY - {HELPER, "A::test_user"}, 2)


def test_a_bold_conversion_that_did_not_run_keeps_only_earlier_evidence():
    earlier = options_of(
        eager=True, bold=frozenset([(key("A::test_bold"), "r"), (key(HELPER), "stale")])
    )
    attempt, _, _ = climb(options=earlier, selected=["A::test_user"])
    assert converted(attempt.outcomes) == {"A::test_bold"}
    assert attempt.options.decided.bold == {(key("A::test_bold"), "r")}
