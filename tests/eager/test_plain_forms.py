"""With no run behind it, only what is on the list becomes eager, and all of that is right."""

from pathlib import Path

import pytest
from driver import migrate

from migrator.planning.plain import lists
from migrator.verify import verify
from migrator.verify.model import Settings, Verdict

ROOT = Path(__file__).parents[2]
TRAPS = ROOT / "tests/cases/eager_traps"
HEAD = "import numpy as np\nimport tensorflow as tf\n\n\nclass T(tf.test.TestCase):\n"
SQUARE = "[[2.0, 0.5], [0.5, 1.0]]"
# By the arguments of each op, in which `X` is a square matrix. The others take it alone.
ARGUMENTS = {
    "X, X": """add subtract multiply matmul divide truediv floordiv floormod pow maximum minimum
        squared_difference equal not_equal less less_equal greater greater_equal""",
    "[True, False], [True, True]": "logical_and logical_or",
    "[True, False]": "logical_not reduce_all reduce_any",
    "[2, 1]": "zeros ones sequence_mask diag",
    "3": "eye range",
    "[2], 1.5": "fill",
    "[2, 1], 3": "one_hot",
    "'1.5'": "string_to_number",
    "X, 'why'": "check_numerics",
    "X, tf.int32": "cast",
    "X, 0.7, 1.5": "clip_by_value",
    "[[True, False], [False, True]], X, X": "where",
    "[tf.identity(X), tf.identity(X)]": "add_n stack",
    "[tf.identity(X), tf.identity(X)], 0": "concat",
    "X, [4]": "reshape",
    "X, 1": "expand_dims gather nn.top_k",
    "X, 2": "split",
    "X, X, 1": "tensordot",
    "X, [0]": "reverse gather_nd",
    "X, [0, 0]": "segment_sum segment_mean segment_max",
    "X, [1, 2]": "tile",
    "X, [0, 1], [2, 1]": "slice",
    "X, [[1, 0], [0, 1]]": "pad",
}
OPS = sorted(lists.SMOOTH_OPS | lists.SHAPE_OPS | lists.FAILING_OPS | lists.OTHER_OPS)


def beside_traps(text, eager=True):
    files = {path.name: path.read_text() for path in TRAPS.glob("*_lib.py")}
    return migrate(text, beside=files, eager=eager, written_for="tf1")


def method(name, *lines):
    body = "".join(f"            {line}\n" for line in lines)
    return f"    def test_{name}(self):\n        with self.test_session() as sess:\n{body}\n"


def of_op(op):
    given = next((each for each, ops in ARGUMENTS.items() if op in ops.split()), "X")
    for square in (SQUARE, f"np.array({SQUARE})", f"tf.constant({SQUARE})"):
        yield f"got = sess.run(tf.{op}({given.replace('X', square)}))"
        yield "self.assertIsNotNone(got)"


def of_gradient(op):
    given = "x, x" if op in ARGUMENTS["X, X"].split() else "x"
    yield f"x = tf.constant({SQUARE})"
    yield f"slope = tf.gradients(tf.{op}({given}), x)[0]"
    yield "self.assertAllLess(sess.run(slope), 100)"


def of_error(call):
    yield "with self.assertRaises(tf.errors.InvalidArgumentError):"
    yield f"    sess.run(tf.{call})"


def test_each_listed_op_does_the_same_eagerly(tmp_path):
    failing = ["string_to_number('x')", "check_numerics(np.nan, 'x')", "gather([1], 3)"]
    failing += ["matrix_inverse([[0.0]])"]
    assert {call.partition("(")[0] for call in failing} == lists.FAILING_OPS
    methods = [method(f"op_{op.replace('.', '_')}", *of_op(op)) for op in OPS]
    methods += [method(f"gradient_{op}", *of_gradient(op)) for op in sorted(lists.SMOOTH_OPS)]
    methods += [method(f"error_{n}", *of_error(call)) for n, call in enumerate(failing)]
    result = beside_traps(HEAD + "".join(methods))
    assert [(test.name, test.reason) for test in result.tests if not test.converted] == []
    for side, text in [("old", result.before), ("new", result.after)]:
        (tmp_path / side).mkdir()
        (tmp_path / side / "a_test.py").write_text(text)
    tests = verify(tmp_path / "old", tmp_path / "new", Settings(workers=1)).tests
    assert [(t.id, t.reason) for t in tests if t.verdict is not Verdict.EQUIVALENT] == []
    assert len(tests) == len(methods)


def test_the_manual_names_each_listed_op():
    manual = (ROOT / "docs/eager.md").read_text()
    assert [op for op in OPS if f"`{op}`" not in manual] == []


@pytest.mark.parametrize("eager", [False, True], ids=["default", "eager"])
@pytest.mark.parametrize("name", ["waiting", "eager_broken", "eager_green"])
def test_traps_keep_their_graph(name, eager):
    tests = beside_traps((TRAPS / f"{name}_test.py").read_text(), eager).tests
    assert tests
    assert [test.name for test in tests if test.mode != "graph"] == []


def test_listed_forms_need_no_run():
    tests = beside_traps((TRAPS / "listed_test.py").read_text()).tests
    assert [(test.name, test.reason) for test in tests if test.mode != "eager"] == []


@pytest.mark.parametrize(
    "lines",
    [
        ["self.assertEqual(1, sess.run(tf.constant(0)" + " + 1" * 400 + "))"],
        ["def again(x):", "    return again(x) + again(x)", "sess.run(again(tf.constant(1)))"],
    ],
    ids=["a long chain", "recursion"],
)
def test_deep_code_waits(lines):
    (test,) = beside_traps(HEAD + method("it", *lines)).tests
    assert (test.mode, test.refusal) == ("graph", "unproved")
