"""A converted test fails for each fault that it was written to catch, as the pinned one does."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from driver import migrate

FOLDER = Path(__file__).parents[1] / "cases/strength"
LIBRARY, TESTS = ((FOLDER / name).read_text() for name in ("shapes.py", "shapes_test.py"))
CASE = (FOLDER / "shapes_case.py").read_text()
LEVELS = {"pinned": {}, "converted": {"eager": True, "try_bold": True}}
HIDE = "(lambda t: t if tf.executing_eagerly() else tf.compat.v1.placeholder_with_default(t, None))"
OF_CAP = (
    "one_run no_session several_runs name_is_taken_twice through_a_helper in_a_loop "
    "tensor_goes_to_a_helper constant_from_set_up built_in_set_up in_a_loop_over_tensors "
    "through_an_object_that_is_passed another_file_makes_tensors"
)
# What is replaced in the library or the tests, by what, and the tests that must then fail.
FAULTS = {
    "a branch on a tensor": ("tf.minimum(x, top)", "x if x < top else top + 0 * x", OF_CAP),
    "a value is read": ("tf.minimum(x, top)", "tf.minimum(x.numpy(), top)", OF_CAP),
    "a branch behind a helper": ("tf.abs(x)", "max(x, -x)", "function_goes_to_another_file"),
    "an array is taken for a tensor": ("tf.convert_to_tensor(x).", "x.", "array_stays_an_array"),
    "a branch in an object": ("x * self._factor", "x * self._factor if x else x", "of_an_object"),
    "a value is read in a method": (
        "self.corners + by",
        "tf.constant(self.corners.numpy() + by)",
        "of_a_result_that_is_no_tensor",
    ),
    "a branch ahead of a dataset": ("tf.maximum(stop, 0)", "max(stop, 0)", "of_a_dataset"),
    "a lost static shape": (
        "return tf.reshape(x, [-1, 2])",
        f"return {HIDE}(tf.reshape(x, [-1, 2]))",
        "shape_equal against_its_value never_run in_a_helper never_fed "
        "in_a_helper_that_waits_for_a_run another_file_reads_the_shape",
    ),
    "an op that infers no shape": (
        "tf.reshape(tf.ones([4]), [-1, 2])",
        f"{HIDE}(tf.reshape(tf.ones([4]), [-1, 2]))",
        "of_an_op_of_tensorflow in_a_local_function",
    ),
    "an error that waits for the run": (
        "tf.concat([left, right], 0)",
        f"tf.concat([{HIDE}(left), right], 0)",
        "error_while_building",
    ),
    "a size is taken for known": ("tf.shape(x)[0]", "tf.constant(x.shape.as_list()[0])", "fed"),
    "an op takes a size for known": (
        "tf.size(",
        "(lambda t: tf.constant(len(t)))(",
        "fed_to_tensorflow",
    ),
    "another output shape": ("tf.expand_dims(x, 1) * x", "tf.expand_dims(x[:1], 1) * x", "checker"),
    "a broken tf.gradients": ("tf.gradients(", "(lambda y, x: [y * 0])(", "gradients"),
    "a broken minimize": (".minimize(", ".compute_gradients(", "minimize"),
    "a broken metric": ("metrics.mean(", "metrics.mean_tensor(", "metric"),
    "a lost name": (', name="total"', "", "name"),
    "equal seeds": ("seed=2", "seed=1", "two_seeds_differ"),
    "a seed is dropped": ("[4], seed=seed", "[4], seed=None", "one_seed_repeats"),
    "a lost dependency": (
        "with tf.control_dependencies([tf.debugging.assert_positive(x)]):",
        "if [tf.debugging.assert_positive(x)]:",
        "control_dependency",
    ),
    "a device that is not there": (
        "tf.test.is_gpu_available()",
        "not tf.test.is_gpu_available()",
        "forced_where_there_is_a_gpu",
    ),
}
ALL = re.findall(r"def (test_\w+)", TESTS)


def at_level(level):
    others = {"shapes.py": LIBRARY, "shapes_case.py": CASE}
    return migrate(TESTS, "shapes_test.py", others, **LEVELS[level])


def names_of(fault):
    return sorted(f"test_{name}" for name in FAULTS[fault][2].split())


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    """The tests that fail, by level and fault."""
    variants = {}
    for level in LEVELS:
        tests = at_level(level).after
        variants[level, None] = LIBRARY, tests, ALL
        for fault, (old, new, _) in FAULTS.items():
            assert (old in LIBRARY) != (old in tests), fault
            broken = LIBRARY.replace(old, new), tests.replace(old, new)
            variants[level, fault] = *broken, names_of(fault)
    path = tmp_path_factory.mktemp("strength") / "variants.json"
    path.write_text(json.dumps(list(variants.values())))
    command = [sys.executable, Path(__file__).with_name("run_variants.py"), path, FOLDER]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return dict(zip(variants, json.loads(output.splitlines()[-1]), strict=True))


def test_only_those_stay_that_no_function_could_keep():
    staying = {test.name.partition("::")[2] for test in at_level("converted").tests if test.cause}
    assert staying == set(re.findall(r"def (\w+)\(self\):  # stays", TESTS))


@pytest.mark.parametrize("level", LEVELS)
def test_all_pass_with_the_sound_library(failing, level):
    assert failing[level, None] == []


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_caught(failing, level, fault):
    assert failing[level, fault] == names_of(fault)


@pytest.mark.parametrize(
    ("between", "is_converted"),
    [
        ('os.environ["TF_USE_DEEP_CONV2D"] = "1"', False),
        ('os.environ.update(TF_USE_DEEP_CONV2D="1")', False),
        ('os.putenv("TF_USE_DEEP_CONV2D", "1")', False),
        ('print(os.environ["HOME"])', True),
    ],
)
def test_an_op_that_is_run_again_in_another_environment_keeps_its_graph(between, is_converted):
    text = f"""import os
import tensorflow as tf

class T(tf.test.TestCase):
    def test_both_kernels(self):
        y = tf.log(tf.ones([2]))
        with self.test_session() as sess:
            first = sess.run(y)
            {between}
            self.assertAllClose(first, sess.run(y))
"""
    (test,) = migrate(text, **LEVELS["converted"]).tests
    assert test.converted is is_converted


@pytest.mark.parametrize(
    ("value", "is_converted"),
    [("Data.top", True), ("TOP", True), ("Data.build()", False), ("shapes.cap(7.0, 5.0)", False)],
)
def test_a_fixture_may_read_data_of_the_project_but_not_build_with_it(value, is_converted):
    text = f"""import numpy as np
import pytest
import tensorflow as tf
import shapes

def five():
    return np.float32(5)

TOP = five()

class Data:
    top = five()

    @staticmethod
    def build():
        return shapes.cap(7.0, 5.0)

@pytest.fixture
def top():
    return tf.convert_to_tensor({value})

def test_cap(top):
    with tf.Session() as sess:
        assert sess.run(shapes.cap(7.0, top)) == 5.0
"""
    result = migrate(text, "a_test.py", {"shapes.py": LIBRARY}, **LEVELS["converted"])
    assert [test.converted for test in result.tests] == [is_converted]
    assert ("def compute_cap(top):" in result.after) is is_converted


@pytest.mark.parametrize(
    ("first", "is_converted"),
    [('"""In a graph."""', True), ("self.assertAllEqual(5.0, shapes.cap(7.0, 5.0))", False)],
)
def test_a_graph_in_an_eager_file_goes_unless_its_test_is_eager_too(first, is_converted):
    text = f"""import tensorflow as tf
import shapes
tf.compat.v1.enable_v2_behavior()

class T(tf.test.TestCase):
    def test_cap(self):
        {first}
        with tf.Graph().as_default():
            capped = shapes.cap(tf.constant(7.0), 5.0)
            with tf.compat.v1.Session() as sess:
                self.assertEqual(5.0, sess.run(capped))
"""
    result = migrate(text, "a_test.py", {"shapes.py": LIBRARY}, **LEVELS["converted"])
    assert ("@tf.function(autograph=False)" in result.after) is is_converted
    assert ("Session" in result.after) is not is_converted
    assert "_tf1_graph_mode" not in migrate(text, "a_test.py", {"shapes.py": LIBRARY}).after
