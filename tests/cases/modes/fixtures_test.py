"""The graph is needed by what surrounds a test."""
import functools
import threading
import unittest

import pytest
import tensorflow as tf
from absl.testing import parameterized
from tensorflow.python.framework import test_util

import bases
import shelves

tf.compat.v1.disable_eager_execution()


def twice(test):
    @functools.wraps(test)
    def wrapper(self):
        test(self, 1)
        test(self, 2)
    del wrapper.__wrapped__
    return wrapper


class InheritedSetUpTest(bases.FedBase):

    def test_fed(self):
        self.assertEqual(4, self.sess.run(self.x * 2, {self.x: 2}))


class OverriddenHookTest(bases.TemplateChecks, tf.test.TestCase):

    def build(self):
        return tf.Variable(3)

    def prepare(self):
        self.evaluate(tf.global_variables_initializer())


class ResetTest(tf.test.TestCase):

    def test_reset_in_a_library(self):
        tf.constant(1, name="a")
        shelves.start_over()
        self.assertEqual("a:0", tf.constant(1, name="a").name)

    def test_evaluate_in_a_thread(self):
        x = tf.constant(2)
        got = []
        with self.test_session():
            thread = threading.Thread(target=lambda: got.append(self.evaluate(x + 1)))
            thread.start()
            thread.join()
        self.assertEqual([3], got)

    def test_eager_is_back_for_plain_tests(self):
        self.assertAllEqual([2, 4], self.evaluate(shelves.double([1, 2])))


class ResetInSetUpTest(tf.test.TestCase):

    def setUp(self):
        tf.reset_default_graph()
        super(ResetInSetUpTest, self).setUp()
        tf.set_random_seed(7)

    def test_seed(self):
        self.assertEqual(7, tf.get_default_graph().seed)


class DecoratedTest(tf.test.TestCase, parameterized.TestCase):

    @parameterized.parameters(1, 2)
    def test_each_has_a_fresh_graph(self, n):
        v = tf.get_variable("v", initializer=n)
        self.evaluate(v.initializer)
        self.assertEqual(n, self.evaluate(v))

    @test_util.run_in_graph_and_eager_modes
    def test_both_modes(self):
        x = tf.ones([2, 3])
        self.assertEqual(3, shelves.width(x))
        self.assertEqual(tf.executing_eagerly(), hasattr(x, "numpy"))


class OwnDecoratorTest(tf.test.TestCase):

    @twice
    def test_fed(self, n):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            self.assertEqual(n, sess.run(x, {x: n}))


class GeneratedTest(tf.test.TestCase):
    pass


def make_test(n):
    def test(self):
        with self.test_session():
            self.assertEqual(2 * n, (tf.constant(n) * 2).eval())
    return test


for number in (1, 2):
    setattr(GeneratedTest, "test_%d" % number, make_test(number))


class ClassValueTest(unittest.TestCase):
    graph = tf.Graph()

    def test_own_graph(self):
        with self.graph.as_default():
            x = tf.constant(5)
        with tf.Session(graph=self.graph) as sess:
            self.assertEqual(5, sess.run(x))


class ConfigTest(tf.test.TestCase):

    def test_first_config_wins(self):
        with self.test_session(config=tf.ConfigProto(device_count={"CPU": 2})):
            pass
        with self.test_session() as sess:
            self.assertEqual(2, sum(d.device_type == "CPU" for d in sess.list_devices()))


@pytest.fixture
def session():
    with tf.Session() as sess:
        yield sess


@pytest.fixture
def side():
    return tf.placeholder(tf.int32)


def test_with_fixtures(session, side):
    assert session.run(side * side, {side: 3}) == 9


class TestPytestClass(object):

    def setup_method(self, method):
        self.total = tf.Variable(4)

    def test_setup_method(self):
        with tf.Session() as sess:
            sess.run(self.total.initializer)
            assert sess.run(self.total) == 4


class SeedInSetUpTest(tf.test.TestCase):

    def setUp(self):
        super(SeedInSetUpTest, self).setUp()
        tf.set_random_seed(11)

    def test_seed_reaches_the_graph(self):
        self.assertEqual(11, tf.get_default_graph().seed)


class HelpersTest(tf.test.TestCase):

    def value_of(self, tensor):
        with self.test_session() as sess:
            return sess.run(tensor)

    def sum_of(self, tensor):
        with self.test_session():
            return tf.reduce_sum(tensor).eval()

    def test_pure_through_helpers(self):
        self.assertEqual(3, self.value_of(tf.add(1, 2)))
        self.assertEqual(3, self.sum_of([1, 2]))

    def test_stateful_through_helpers(self):
        v = tf.Variable(0)
        up = tf.assign_add(v, 1)
        self.value_of(v.initializer)
        self.assertEqual([1, 2], [self.value_of(up), self.sum_of(up)])

    def test_draws_through_helpers(self):
        x = tf.random_normal([4], seed=1)
        self.assertNotAllClose(self.value_of(x), self.value_of(x))

    def test_error_through_helpers(self):
        bad = tf.string_to_number("x")
        with self.assertRaises(tf.errors.InvalidArgumentError):
            self.value_of(bad)

    def test_called_by_another(self):
        v = tf.Variable(2)
        with self.test_session() as sess:
            sess.run(v.initializer)
            self.assertEqual(2, sess.run(v))

    def test_calls_another(self):
        self.assertEqual("x:0", tf.constant(1, name="x").name)
        self.test_called_by_another()
