import numpy as np
import pytest
import tensorflow as tf

from shop import prices


def setup_function(function):
    tf.reset_default_graph()


def test_function():
    with tf.Session() as sess:
        assert sess.run(prices.total([1])) == 1


class TestAllConvert:
    def setup_method(self):
        tf.reset_default_graph()
        self.sess = tf.Session()
        self.values = np.ones(3)

    def teardown_method(self):
        self.sess.close()

    def total(self, values):
        return self.sess.run(prices.total(values))

    def test_direct(self):
        assert self.sess.run(prices.total(self.values)) == 3

    def test_through_a_helper(self):
        assert self.total([1, 1]) == 2


class TestOneStays:
    def setup_method(self, method):
        self.graph = tf.Graph()
        self.sess = tf.Session(graph=self.graph)
        self.sess.__enter__()
        self.basket = tf.constant([1, 2])

    def teardown_method(self, method):
        self.sess.__exit__(None, None, None)

    def test_converts(self):
        assert prices.total(self.basket).eval() == 3

    def test_in_its_graph(self):  # stays
        assert self.basket.graph is self.graph


class TestWithAFixtureForAHook:
    @pytest.fixture(autouse=True)
    def setup_method(self, tmp_path):
        self.basket = tf.constant([len(tmp_path.name) * 0, 2])

    def test_converts(self):
        assert tf.Session().run(prices.total(self.basket)) == 2

    def test_in_its_graph(self):  # stays
        assert self.basket.graph is tf.get_default_graph()


class TestForTheClass:
    @classmethod
    def setup_class(cls):
        cls.sess = tf.Session()

    @classmethod
    def teardown_class(cls):
        cls.sess.close()

    def test_converts(self):
        assert self.sess.run(prices.total([5])) == 5
