"""Every cause that keeps a test in a graph has a case that is named after it."""

from functools import cache
from pathlib import Path

import pytest
from driver import migrate

from migrator.planning.causes import Cause

FOLDER = Path(__file__).parents[1] / "cases/causes"
TEXT = (FOLDER / "causes_test.py").read_text()
HEAD = "import tensorflow as tf\n\n\nclass T(tf.test.TestCase):\n"
PLAIN = "    def test_it(self):\n        with self.test_session():\n"
RUN = "            self.assertEqual(1, tf.constant(1).eval())\n"


@cache
def modes(text, **options):
    beside = {name: (FOLDER / name).read_text() for name in ("library.py", "switched.py")}
    result = migrate(text, "causes_test.py", beside, **options)
    return {test.name: test for test in result.tests}


def by_name(name):
    if name.startswith("DefaultLevel"):
        return modes(TEXT)[name]
    rejected = modes(TEXT)["Bodies::test_not_equivalent"]
    held_back = frozenset({(f"causes_test.py::{rejected.name}", rejected.digest)})
    bold = frozenset({("causes_test.py::Bodies::test_stale_evidence", "of other code")})
    return modes(TEXT, eager=True, held_back=held_back, bold=bold)[name]


def code_of(name):
    return name.partition("test_")[2].partition("__")[0].replace("_", "-")


# These come from the options, the imports or the size of a test, not from a few lines of it.
MADE = {
    "rule-off": lambda: modes(HEAD + PLAIN + RUN, eager=True, skip=frozenset({"eager-feeds"})),
    "too-many-runs": lambda: modes(HEAD + PLAIN + RUN * 201, eager=True),
    "pinned-already": lambda: modes(migrate(HEAD + PLAIN + RUN).after),
    "switched": lambda: modes(f"import switched\n{HEAD}{PLAIN}{RUN}", eager=True),
}


@pytest.mark.parametrize("name", modes(TEXT))
def test_case_has_its_cause(name):
    test = by_name(name)
    assert (test.mode, test.cause) == ("graph", code_of(name)), test.reason


@pytest.mark.parametrize("code", MADE)
def test_made_case_has_its_cause(code):
    assert MADE[code]()["T::test_it"].cause == code


def test_every_cause_has_a_case():
    from_the_record = "not-tried"  # tests/cli/test_reasons.py has it.
    assert {*map(code_of, modes(TEXT)), *MADE, from_the_record} == {cause.code for cause in Cause}


def test_a_refusal_says_its_kind_and_place():
    assert by_name("Bodies::test_feed__of_a_tensor").refusal == "unwritable"
    call = by_name("Bodies::test_project_code__in_a_library")
    assert (call.refusal, call.cause_place[0]) == ("unproved", "causes_test.py")
    assert "library.weighted(" in TEXT.splitlines()[call.cause_place[1] - 1]
    assert by_name("DefaultLevel::test_control_flow").refusal == ""
