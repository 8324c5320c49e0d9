"""The loop of `--verify`, against a codemod and a checker whose answers are known."""

from pathlib import Path

import pytest
from driver import options_of

from migrator.model.results import FileResult, Mode, Status, TestMode
from migrator.project.locate_tests import TestIndex
from migrator.project.model import Outcome, pack
from migrator.verify.model import TestResult, Verdict, VerifyResult
from migrator.workflow.try_conversions.search import Ladder

SOURCES = {
    "base.py": b"class Shared: ...",
    "middle.py": b"from base import Shared as S\nclass Middle(S): ...",
    "a_test.py": b"import middle\nclass A(middle.Middle): ...\nclass Other: ...",
    "b_test.py": b"class B: ...",
}
DEFINED = {
    "base.py": ["Shared::test_inherited", "Shared::test_x"],
    "middle.py": [],
    "a_test.py": ["A::test_x", "A::test_x_y", "Other::test_inherited", "test_plain"],
    "b_test.py": ["B::test_first", "B::test_second"],
}
INHERITED = "a_test.py::A::test_inherited"
IDS = [INHERITED, "a_test.py::A::test_x0", "b_test.py::B::test_first", "b_test.py::B::test_second"]
NEVER_RUN = {"base.py::Shared::test_x", "a_test.py::test_plain"}
NEVER_RUN |= {"a_test.py::A::test_x_y", "a_test.py::Other::test_inherited"}


def empty_test(name):
    owner, _, function = name.rpartition("::")
    return f"class {owner}:\n  " * bool(owner) + f"def {function}(): pass\n"


def migrate(options):
    outcomes = {}
    for path, names in DEFINED.items():
        tests = [
            TestMode(
                name,
                1,
                Mode.EAGER,
                "",
                "d",
                (f"{path}::{name}", "d") not in options.decided.held_back,
            )
            for name in names
        ]
        output = " ".join(f"{path}::{test.name}" for test in tests if test.converted)
        text = f"{''.join(map(empty_test, names))}# {output} "
        outcomes[path] = Outcome(FileResult(path, Status.CHANGED, tests=tests), pack(text.encode()))
    return outcomes


def step_back(verdict_of, compared=1):
    """`verdict_of(id, device, converted)`. Gives the held tests, the verdicts and the rounds."""
    rounds = []

    def check(outcomes, files):
        rounds.append(files)
        converted = b" ".join(outcome.output for outcome in outcomes.values()).decode().split()
        tests = [
            TestResult(
                test,
                device,
                verdict_of(test, device, converted) or Verdict.EQUIVALENT,
                "",
                old_outcome="passed",
                compared=compared,
            )
            for test in IDS
            for device in ("cpu", "gpu")
            if not files or test.startswith(files)
        ]
        return VerifyResult(Path(), Path(), "", "", ("cpu", "gpu"), tests)

    attempt = Ladder(migrate, check, SOURCES.get).climb(options_of(eager=True))
    assert sorted({test.id for test in attempt.verification.tests}) == IDS
    assert {name for (name, _), why in attempt.causes.items() if why == "untried"} == NEVER_RUN
    held = {name for name, _ in attempt.options.decided.held_back}
    assert held >= NEVER_RUN
    return held - NEVER_RUN, attempt.verification, rounds


@pytest.mark.parametrize(
    ("test_id", "definition"),
    [
        ("a_test.py::A::test_x", "a_test.py::A::test_x"),
        ("a_test.py::A::test_x0", "a_test.py::A::test_x"),
        ("a_test.py::A::test_x_small", "a_test.py::A::test_x"),
        ("a_test.py::A::test_x_y3", "a_test.py::A::test_x_y"),
        ("a_test.py::A::test_x('a::b')", "a_test.py::A::test_x"),
        ("a_test.py::test_plain[a::b-1]", "a_test.py::test_plain"),
        ("a_test.py::A::test_inherited_2", "base.py::Shared::test_inherited"),
        ("a_test.py::A::test_generated", None),
        ("a_test.py", None),
    ],
)
def test_an_id_leads_to_its_definition(test_id, definition):
    index = TestIndex([outcome.result for outcome in migrate(options_of()).values()], SOURCES.get)
    found = [f"{path}::{test.name}" for path, test in index.definitions(test_id)]
    assert found == ([definition] if definition else [])


def test_only_what_never_ran_is_held_back_when_the_rest_is_equivalent():
    held, result, rounds = step_back(lambda _, device, __: device == "gpu" and Verdict.SKIPPED)
    assert (held, result.ok, rounds) == (set(), True, [(), ("a_test.py",)])


def test_an_inherited_test_is_held_back_where_it_is_defined():
    culprit = "base.py::Shared::test_inherited"
    held, result, rounds = step_back(
        lambda test, device, converted: (
            (test, device) == (INHERITED, "gpu") and culprit in converted and Verdict.DIFFERENT
        )
    )
    assert (held, result.ok, rounds) == ({culprit}, True, [(), ("a_test.py",)])


def test_a_test_broken_by_its_neighbour_holds_back_the_file():
    first, second = IDS[2:]
    held, result, _ = step_back(
        lambda test, _, converted: test == second and first in converted and Verdict.CRASHED
    )
    assert (held, result.ok) == ({first, second}, True)


@pytest.mark.parametrize("verdict", [Verdict.DIFFERENT, Verdict.SKIPPED, Verdict.BASELINE_FAILED])
def test_a_test_that_no_level_saves_is_reported_and_costs_no_neighbour(verdict):
    held, result, _ = step_back(lambda test, *_: test == IDS[3] and verdict)
    assert (held, result.counts()[verdict]) == ({IDS[3]}, 2)


@pytest.mark.parametrize(("compared", "trials"), [(0, 0), (1, 1)])
def test_no_neighbour_is_put_on_trial_for_a_test_that_checks_nothing(compared, trials):
    held, _, rounds = step_back(lambda test, *_: test == IDS[3] and Verdict.INCONCLUSIVE, compared)
    assert (held, rounds[2:]) == ({IDS[3]}, [("b_test.py",)] * trials)


def test_a_file_that_cannot_be_imported_keeps_no_conversion():
    def check(outcomes, files):
        tests = [TestResult("b_test.py", "cpu", Verdict.BASELINE_FAILED, "")]
        return VerifyResult(Path(), Path(), "", "", ("cpu",), tests)

    attempt = Ladder(migrate, check, SOURCES.get).climb(options_of(eager=True))
    assert not any(b"::" in outcome.output for outcome in attempt.outcomes.values())
