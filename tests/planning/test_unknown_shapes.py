"""A test that hides a size must still hide it once it is converted."""

import pytest
from driver import migrate

from migrator.model.results import Rung

LIBRARY = """\
import tensorflow as tf


def rows(x):
    known = x.shape.as_list()[0]
    return tf.shape(x)[0] if known is None else tf.constant(known)


def total(x):
    return tf.reduce_sum(x)


def apply(function, x):
    return function(x)


class Layer:
    def __call__(self, x):
        return {inner}(x)

    def forward(self, x):
        return {inner}(x)
"""
TEST = """\
import tensorflow as tf

import library


class RowsTest(tf.test.TestCase):
    def setUp(self):
        {set_up}

    def test_it(self):
        {before}
        x = tf.placeholder(tf.int32, {shape})
        found = {call}
        with self.test_session() as sess:
            self.assertEqual(2, sess.run(found, {{x: [1, 1]}}))
"""
WAYS_TO_CALL = {
    "by name": ("pass", "pass", "library.F(x)"),
    "as an argument": ("pass", "pass", "library.apply(library.F, x)"),
    "through a variable": ("pass", "function = library.F", "function(x)"),
    "through a list": ("pass", "functions = [library.F]", "functions[0](x)"),
    "through a field": ("self.function = library.F", "pass", "self.function(x)"),
    "as an object": ("pass", "layer = library.Layer()", "layer(x)"),
    "as a new object": ("pass", "pass", "library.Layer()(x)"),
    "as a method": ("pass", "layer = library.Layer()", "layer.forward(x)"),
    "as a method of a field": ("self.layer = library.Layer()", "pass", "self.layer.forward(x)"),
}


@pytest.mark.parametrize("way", WAYS_TO_CALL)
@pytest.mark.parametrize("shape", ["[None]", "[2]"])
@pytest.mark.parametrize("function", ["rows", "total"])
def test_project_code_gets_the_declared_shape(way, shape, function):
    beside = {"library.py": LIBRARY.format(inner=function)}
    set_up, before, call = (code.replace("F", function) for code in WAYS_TO_CALL[way])
    text = TEST.format(shape=shape, set_up=set_up, before=before, call=call)
    result = migrate(text, "rows_test.py", beside, eager=True, try_bold=True)
    assert [test.rung for test in result.tests] == [Rung.BOLD]
    assert f"input_signature=[tf.TensorSpec({shape}, tf.int32)]" in result.after


HELPER = """\
import tensorflow as tf
from absl.testing import parameterized

import library

SHAPE = [{size}]


class RowsTest(tf.test.TestCase, parameterized.TestCase):
    def setUp(self):
        self.size = {size}

    @parameterized.parameters(([{size}],))
    def test_it(self, given):
        self._check([{size}], tf.reduce_sum)

    def _check(self, given, function):
        for each in [[2], [{size}]]:
            x = tf.placeholder(tf.int32, {shape})
            found = {function}(x)
            with self.test_session() as sess:
                self.assertEqual(2, sess.run(found, {{x: [1, 1]}}))
"""


def is_traced(text):
    beside = {"library.py": LIBRARY.format(inner="rows")}
    result = migrate(text, "rows_test.py", beside, eager=True, try_bold=True)
    assert "placeholder" not in result.after
    return "input_signature" in result.after


@pytest.mark.parametrize("size", ["None", "2"])
@pytest.mark.parametrize("function", ["tf.reduce_sum", "function"])
@pytest.mark.parametrize("shape", ["SHAPE", "[self.size]", "given", "each", "[] + SHAPE[:1]"])
def test_a_size_is_followed_to_where_it_is_written(shape, function, size):
    assert is_traced(HELPER.format(shape=shape, function=function, size=size)) == (size == "None")


@pytest.mark.parametrize("size", ["None", "2"])
def test_a_size_may_come_from_a_decorator(size):
    text = HELPER.format(shape="given", function="tf.reduce_sum", size=size)
    inline = text[: text.index("        self._check")] + text[text.index("        for each") :]
    assert is_traced(inline) == (size == "None")


@pytest.mark.parametrize("name", ["test_sum", "testPlaceholderOfUnknownShape"])
@pytest.mark.parametrize(
    ("shape", "expected"),
    [("[None]", True), ("None", True), ("tf.TensorShape(None)", True), ("[2]", False)],
)
def test_only_the_code_says_whether_a_size_is_hidden_from_tensorflow(name, shape, expected):
    text = TEST.format(
        shape=shape, set_up="pass", before="# Dynamic size.", call="tf.reduce_sum(x)"
    )
    assert is_traced(text.replace("test_it", name)) == expected


@pytest.mark.parametrize(
    ("result", "is_converted"),
    [
        ("tf.shape(x)[0] if known is None else known", False),
        ("x.get_shape()[0].value or tf.shape(x)[0]", False),
        ("tf.shape(x)[0] if known is None else tf.constant(known)", True),
    ],
)
def test_a_size_that_may_be_a_number_is_run_in_a_graph(result, is_converted):
    library = LIBRARY.format(inner="rows")
    library = library.replace("tf.shape(x)[0] if known is None else tf.constant(known)", result)
    beside = {"library.py": library}
    text = TEST.format(shape="[None]", set_up="pass", before="pass", call="library.rows(x)")
    result = migrate(text, "rows_test.py", beside, eager=True, try_bold=True)
    assert [test.converted for test in result.tests] == [is_converted]
