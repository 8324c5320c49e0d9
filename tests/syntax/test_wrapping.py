"""A changed statement stays aligned, and within the width of its file."""

import ast
import random

import pytest
from driver import migrate

from migrator.model.results import Status


def wrapped(code, width=80):
    head = f"import tensorflow as tf\nruler = {'1' * (width - 8)}\n"
    result = migrate(head + code, "a.py", written_for="tf1", only=frozenset(["moved-symbol"]))
    assert result.status is Status.CHANGED, result.findings
    return result.after.removeprefix(head), result


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("y = tf.log(a,\n           b)\n", "y = tf.math.log(a,\n                b)\n"),
        ("y = tf.log(\n    a, b)\n", "y = tf.math.log(\n    a, b)\n"),
        ("y = f(a,\n      tf.log(b))\n", "y = f(a,\n      tf.math.log(b))\n"),
        (
            "y = tf.log(a,  # one\n           # two\n           g(\n               b))\n",
            "y = tf.math.log(a,  # one\n                # two\n"
            "                g(\n                    b))\n",
        ),
        ('y = tf.log("""a\n           b""")\n', 'y = tf.math.log("""a\n           b""")\n'),
        (
            "if x:\n\ty = tf.log(a,\r\n\t           b)\n",
            "if x:\n\ty = tf.math.log(a,\r\n\t                b)\n",
        ),
    ],
)
def test_continuation_lines_stay_aligned(before, after):
    assert wrapped(before)[0] == after


@pytest.mark.parametrize("width", [79, 80, 88, 100, 120])
def test_the_width_is_the_files_own(width):
    fits = "a" * (width - len("y = tf.math.log(, b)"))
    assert wrapped(f"y = tf.log({fits}, b)\n", width)[0] == f"y = tf.math.log({fits}, b)\n"
    broken = f"y = tf.math.log({fits},\n                bb)\n"
    assert wrapped(f"y = tf.log({fits}, bb)\n", width)[0] == broken


def test_arguments_pushed_too_far_get_a_hanging_indent():
    long = "b" * 66
    after = f"y = tf.math.log(\n    a,\n    {long})\n"
    assert wrapped(f"y = tf.log(a,\n           {long})\n")[0] == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("y = f(A), tf.log(b)", "y = (f(A),\n     tf.math.log(b))"),
        ("y = z = A == b or tf.log", "y = z = (A == b\n         or tf.math.log)"),
    ],
)
def test_a_value_gets_parentheses_to_break_in(before, after):
    long = "a" * (79 - len(before))
    assert wrapped(before.replace("A", long))[0] == after.replace("A", long)


def test_a_line_that_was_too_long_before_is_left():
    rest = "x = 1\n" * 100
    long = ", ".join("a" * 40)
    assert wrapped(f"tf.log({long})\n{rest}")[0] == f"tf.math.log({long})\n{rest}"


def test_changes_are_reported_at_their_new_lines():
    _, result = wrapped(f"y = tf.log({'a' * 64}, b)\nz = tf.log(y)\n")
    assert [(change.line, change.new_line) for change in result.changes] == [(3, 3), (4, 5)]


def test_layout_never_changes_the_code():
    choose = random.Random(0).choice

    def expression(depth):
        if not depth:
            return choose(["abc", "'(, #'", "f'{a[1]}, ('", "1e-3", "-x", "a ** b", "'''\n  '''"])
        form = choose(["tf.log({})", "[{}]", "f(k=0, *[{}])", "(lambda p, q: ({}))", "g[{}]"])
        comma = choose([", ", ", ", ", ", ",\n       ", ",  # )\n ", " + ", " or ", ", \\\n "])
        return form.format(comma.join(expression(depth - 1) for _ in range(choose([1, 2, 3]))))

    code = "".join(f"y = tf.log({expression(3)})\n" for _ in range(150))
    code = "".join(
        f"y = {piece}" for piece in code.split("y = ")[1:] if max(map(len, piece.split("\n"))) < 76
    )
    after, _ = wrapped(code)
    assert after.count("\n") > code.count("\n")
    assert ast.dump(ast.parse(after)) == ast.dump(ast.parse(code.replace(".log", ".math.log")))
