"""Values and alignment, on recordings made up for the purpose."""

from types import SimpleNamespace

import numpy as np
import pytest

from migrator.recording.events import Fetch, Place
from migrator.recording.format import EVENTS, FormatError, decode, encode
from migrator.recording.reading import TestRun, read_recording
from migrator.recording.records import Placed, Start
from migrator.recording.values import Array, Items, array_of
from migrator.verify.compare.align import Alignment
from migrator.verify.compare.exceptions import pattern_fault
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES, parse_tolerance
from migrator.verify.compare.values import Comparer, RecordedValues, ValuesNotKept
from migrator.verify.judge.verdicts import Evidence, judge
from migrator.verify.model import Tolerance, VerifyError


def encoded(value, dtype=None):
    array = np.asarray(value, dtype)
    return array_of(array.dtype.name, array.dtype.str, array.shape, array.tobytes())


def difference(old, new, tolerances=DEFAULT_TOLERANCES):
    return Comparer(RecordedValues(None), RecordedValues(None), tolerances).difference(old, new)


@pytest.mark.parametrize(
    ("old", "new", "dtype", "agree"),
    [
        ([1.0], [1.000001], "float32", True),
        ([1.0], [1.0001], "float32", False),
        ([1.0], [1.000001], "float64", False),
        ([1.0], [1.001], "float16", True),
        ([np.nan, np.inf, 1], [np.nan, np.inf, 1.000001], "float32", True),
        ([np.inf], [-np.inf], "float32", False),
        ([np.inf], [1e38], "float32", False),
        ([np.nan], [0], "float32", False),
        ([1e6, 1], [1e6, 1.01], "float32", False),
        ([90, 100, 0], [90.00001, 100, 1e-4], "float32", True),
        ([90, 100, 0], [90, 100, 1e-4], "float32", False),
        ([1, 2, -1e9, -1e9, -1e9], [400.5, 2, -1e9, -1e9, -1e9], "float32", False),
        ([100000], [100001], "float32", False),
        ([3e-8], [5e-8], "float32", False),
        ([2**62], [2**62 + 1], "int64", False),
        ([True], [False], "bool", False),
        ([1 + 1j], [1 - 1j], "complex64", False),
        ([1, 1], [[1, 1]], "int32", False),
    ],
)
def test_arrays(old, new, dtype, agree):
    assert (difference(encoded(old, dtype), encoded(new, dtype)) is None) == agree


@pytest.mark.parametrize(
    ("old", "new", "noise", "found"),
    [
        (-8.742278e-08, 1.5099579e-07, 1e-6, None),
        (-8.742278e-08, 1.5099579e-07, 0, "doubt"),
        (1e-8, 1e-7, 1e-6, "doubt"),
        (1.5, 1.5003, 1e-3, "doubt"),
        (1.5, 1.5003, 0, "difference"),
        (1.5, 1.6, 1, "difference"),
    ],
)
def test_only_the_tests_own_tolerance_makes_a_small_change_noise(old, new, noise, found):
    comparer = Comparer(RecordedValues(None), RecordedValues(None), DEFAULT_TOLERANCES, noise=noise)
    result = comparer.difference(encoded(old, "float32"), encoded(new, "float32"))
    assert (result and ("doubt" if result.may_be_noise else "difference")) == found


@pytest.mark.parametrize(
    ("old", "new", "text", "accepted"),
    [
        ("not invertible", "Input is not invertible", "Input is not invertible", True),
        ("not invertible", "not invertible|.", "Input is not invertible", False),
        ("not invertible", "not invertible?", "Input is not invertible", False),
        ("not invertible", "is not invert", "Input is not invertible", False),
        ("not invertible", "matrix is singular", "The matrix is singular", True),
        ("not invertible", r"\w+ \w+ is", "The matrix is singular", False),
    ],
)
def test_a_pattern_may_only_follow_a_reworded_message(old, new, text, accepted):
    assert (pattern_fault(old, new, text) is None) == accepted


def test_a_tolerance_can_be_set_for_one_dtype():
    tolerances = {**DEFAULT_TOLERANCES, **dict([parse_tolerance("float32=0.1,0")])}
    assert tolerances["float32"] == Tolerance(0.1, 0)
    assert not difference(encoded(1, "float32"), encoded(1.05, "float32"), tolerances)
    assert difference(encoded(1, "float64"), encoded(1.05, "float64"), tolerances)


@pytest.mark.parametrize("text", ["float32", "float32=1", "real=1,1", "float32=-1,0", "int8=nan,0"])
def test_a_bad_tolerance_is_refused(text):
    with pytest.raises(VerifyError):
        parse_tolerance(text)


def test_a_list_compares_with_an_array():
    rows = Items([encoded([1, 2]), encoded([3, 4])])
    assert not difference(rows, encoded([[1, 2], [3, 4]], "int32"))
    assert difference(rows, encoded([[1, 2], [3, 5]], "int32")).index == (1, 1)


def test_digests_alone_never_prove_a_difference():
    one, other = (Array("int8", "i1", [9], digest, size=9) for digest in "ab")
    assert not difference(one, one)
    with pytest.raises(ValuesNotKept):
        difference(one, other)


@pytest.fixture
def mismatches(tmp_path):
    def run(name, values, unordered):
        place = Place("t.py", 1, unordered=unordered)
        lines = [encode(Fetch(place, "fetch", "value", encoded(v, "float32"))) for v in values]
        (tmp_path / name).mkdir()
        (tmp_path / name / EVENTS).write_text("".join(line + "\n" for line in lines))
        return TestRun("passed", folder=tmp_path / name)

    def align(old, new, unordered=False):
        runs = run("old", old, unordered), run("new", new, unordered)
        return [each.fault.reason for each in Alignment(*runs, DEFAULT_TOLERANCES).mismatches]

    return align


def test_one_change_in_a_long_noisy_run_is_the_only_mismatch(mismatches):
    old = np.arange(1.0, 3001.0)
    new = old * 1.000001
    new[2500] = -1
    assert mismatches(old, new) == ["a fetched value differs: 2501.0 became -1.0"]


def test_the_new_side_may_fetch_more(mismatches):
    assert mismatches([1, 2], [0, 1, 5, 2, 9]) == []


def test_a_value_that_should_have_stood_still(mismatches):
    assert mismatches([1, 1], [1, 2]) == ["a fetched value differs: 1.0 became 2.0"]


def test_threads_may_fetch_in_any_order(mismatches):
    assert mismatches([1, 2, 3], [3, 1, 2], unordered=True) == []


@pytest.mark.parametrize(("op", "verdict"), [("RandomUniform", "skipped"), ("Add", "inconclusive")])
def test_a_migrated_test_that_stays_on_the_cpu(op, verdict):
    old = TestRun("passed", placed=Placed(["cpu", "gpu"], ["RandomUniform"]))
    new = TestRun("passed", placed=Placed(["cpu"], [op]))
    agreeing = SimpleNamespace(mismatches=[], compared=1, not_compared=0, compared_in_part=0)
    assert judge(Evidence("t", "gpu", old, new, None, agreeing), None, None).verdict == verdict


def test_a_recording_cut_short_keeps_its_whole_records(tmp_path):
    (tmp_path / EVENTS).write_text(encode(Start("t")) + '\n{"@":"End')
    recording = read_recording(tmp_path)
    assert (recording.running, recording.inputs) == ("t", None)


@pytest.mark.parametrize(
    "line", [b'{"@":"Start"}', b'{"@":"Start","name":"t","more":1}', b'{"@":"os"}']
)
def test_a_line_outside_the_schema_is_refused(line):
    with pytest.raises(FormatError):
        decode(line)
