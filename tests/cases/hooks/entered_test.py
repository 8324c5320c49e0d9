"""A graph or a session is entered in one place and left in another, or never."""
import contextlib
import gc
import unittest

import pytest
import tensorflow as tf

from probe import visit


def check_default(graph):
    assert visit("in an entered graph").graph is graph
    made = []

    @tf.function
    def traced():
        with tf.init_scope():
            made.append(tf.constant(1))

    traced()
    assert made[0].graph is graph


class TestForAClass:
    @classmethod
    def setup_class(cls):
        cls.stack = contextlib.ExitStack()
        cls.sess = cls.stack.enter_context(tf.Session(graph=tf.Graph()))

    @classmethod
    def teardown_class(cls):
        cls.stack.close()

    def test_first(self):
        check_default(self.sess.graph)

    def test_second(self):
        assert tf.constant(2).eval() == 2


class TestFailingSetUp:
    def setup_method(self):
        self.entered = tf.Graph().as_default()
        self.entered.__enter__()
        self.myself = self
        try:
            raise RuntimeError("on purpose")
        finally:
            del self.entered

    def test_fails_in_set_up(self):
        pass


class TestLeftByTheCollector:
    def test_is_never_left(self):
        cycle = [tf.Graph().as_default()]
        cycle.append(cycle)
        cycle[0].__enter__()

    def teardown_method(self):
        gc.collect()


@pytest.fixture
def interactive(request):
    sess = tf.InteractiveSession(graph=tf.Graph())
    request.addfinalizer(sess.close)
    return sess


def test_interactive(interactive):
    check_default(interactive.graph)


class FromSetUpTest(unittest.TestCase):
    def setUp(self):
        self.sess = tf.Session(graph=tf.Graph()).__enter__()

    def tearDown(self):
        self.sess.__exit__(None, None, None)

    def test_default(self):
        check_default(self.sess.graph)


class FromTheTestTest(unittest.TestCase):
    def tearDown(self):
        self.entered.__exit__(None, None, None)

    def test_default(self):
        self.entered = tf.Graph().as_default()
        check_default(self.entered.__enter__())


@pytest.fixture(scope="module")
def lasting():
    with tf.Graph().as_default() as graph, tf.Session():
        yield graph


def test_lasting(lasting):
    check_default(lasting)


def test_still_lasting(lasting):
    check_default(lasting)
