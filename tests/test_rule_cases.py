"""Each rule against its own example, and against its files in `cases/<rule>/`.

There, `X.before.py` must become `X.after.py`, and `X.declined.py` must stay as it is, with that
rule alone. A line on which the rule must report a finding carries the comment `# finding`. Other
files in the folder are the rest of the project. Bold conversions are tried in `X.before.py`, and in
all files of a rule that is always bold. The body of the pin stands as `...` in `X.after.py`.
"""

import re
from pathlib import Path

import pytest
from driver import migrate, texts_in

from migrator.model.decisions import NewMessage
from migrator.model.past import Past
from migrator.model.results import Status
from migrator.rules import all_rules
from migrator.rules.helpers import written_out

CASES = Path(__file__).parent / "cases"
RULES = {rule.name: rule for rule in all_rules()}
PIN_BODY = re.compile(r"(?<=class _tf1_graph_mode:)(?:\n+[ \t].*)+")
IN_PACK_TEST = "example.py::PackTest::test_needs_a_sequence"
MESSAGES = frozenset(
    [
        NewMessage(IN_PACK_TEST, "flat_sequence must be a sequence", 0, "it is not a sequence"),
        NewMessage(IN_PACK_TEST, "twice", 1, r"can't take \(1, 2\)"),
    ]
)


def cases(suffix):
    paths = [path for name in RULES for path in sorted((CASES / name).glob(f"*.{suffix}.py"))]
    return [pytest.param(path, id=f"{path.parent.name}/{path.name}") for path in paths]


def is_bold(path):
    return RULES[path.parent.name].is_bold or ".bold." in path.name


def path_for(rule):
    """Plain functions are tests only in a file that is named as pytest expects."""
    return "example_test.py" if rule.name == "eager-fixtures" else "example.py"


def by_rule(rule, text, alone=True, bold=False):
    # The conversions of `--eager` are all or nothing per test, so they run together.
    only = frozenset([rule.name] if alone and not rule.eager else [])
    result = migrate(
        text,
        path_for(rule),
        texts_in(CASES / rule.name),
        eager=rule.eager,
        try_bold=bold or rule.is_bold,
        only=only,
        written_for="tf1",
        messages=MESSAGES if rule.name == "updated-message" else frozenset(),
    )
    assert result.status is not Status.FAILED, result.findings
    return result


def assert_findings_are_marked(result):
    lines = enumerate(result.before.split("\n"), start=1)
    marked = {number for number, line in lines if "# finding" in line}
    assert {finding.line for finding in result.findings} == marked, result.findings


@pytest.mark.parametrize("name", RULES)
def test_example(name):
    rule = RULES[name]
    result = by_rule(rule, rule.before, bold=True)
    assert result.after == written_out(rule.after)
    assert name in {item.rule for item in [*result.changes, *result.findings]}


@pytest.mark.parametrize("name", RULES)
def test_rule_has_cases(name):
    assert list((CASES / name).glob("*.before.py"))
    assert list((CASES / name).glob("*.declined.py"))


@pytest.mark.parametrize("path", cases("before"))
def test_before_becomes_after(path):
    result = by_rule(RULES[path.parent.name], path.read_text(), bold=True)
    expected = path.with_name(path.name.replace(".before.", ".after.")).read_text()
    assert PIN_BODY.sub(" ...", result.after) == expected
    assert result.changes or result.findings
    if RULES[path.parent.name].eager:
        lines = result.before.split("\n")
        assert all(t.converted is ("# stays" not in lines[t.line - 1]) for t in result.tests)
    assert_findings_are_marked(result)


@pytest.mark.parametrize("path", cases("before"))
def test_second_run_changes_nothing(path):
    rule = RULES[path.parent.name]
    once = by_rule(rule, path.read_text(), alone=False, bold=is_bold(path)).after
    # A bold conversion is known for one by the record that is written with it.
    again = migrate(once, path_for(rule), past=Past.MIGRATED, eager=True)
    assert (again if is_bold(path) else by_rule(rule, once, alone=False)).after == once


@pytest.mark.parametrize("path", cases("declined"))
def test_declined_stays(path):
    rule = RULES[path.parent.name]
    result = by_rule(rule, path.read_text(), bold=is_bold(path))
    if rule.eager:
        assert result.tests
        assert not [test.name for test in result.tests if test.converted]
    else:
        assert result.after == result.before
    assert_findings_are_marked(result)


# Each of these words matters to some rule where it stands in code.
REMARK = (
    "# sparse pandas Rotation seaborn bound_nodes Dataset sample_weight InteractiveSession thread"
    " keras h5py AddV2 use_resource multiprocessing .repeat( def eval( uint8 shuffle tf_keras\n"
)


@pytest.mark.parametrize("path", cases("before") + cases("declined"))
def test_a_comment_decides_nothing(path):
    rule, text = RULES[path.parent.name], path.read_text()
    plain, remarked = (by_rule(rule, text + end, alone=False, bold=True) for end in ("#\n", REMARK))
    assert remarked.after.replace(REMARK, "#\n") == plain.after
    assert remarked.findings == plain.findings
