"""Plain functions, with fixtures and bare assertions."""

import os
import sys

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_1e0b2f_support import _tf1_graph_mode, _tf1_graph_mode_class, _tf1_random_gamma

SAMPLE = np.array([[1.0, 2.0], [3.0, 6.0], [5.0, 1.0]], np.float32)


def standardize(x):
    mean, variance = tf.nn.moments(x, [0], keepdims=True)
    return (x - mean) * tf.math.rsqrt(variance)


def total(sess, values):
    return sess.run(tf.reduce_sum(values))


@pytest.mark.parametrize("axis", [None, 0, 1])
@_tf1_graph_mode()
def test_mean(sess, axis):
    assert_allclose(sess.run(tf.reduce_mean(SAMPLE, axis=axis)), SAMPLE.mean(axis))


@pytest.mark.parametrize("dtype", [tf.float32, tf.float64], ids=["single", "double"])
@_tf1_graph_mode()
def test_standard_scores(sess, dtype):
    scores = sess.run(standardize(tf.cast(SAMPLE, dtype)))
    assert_allclose(scores.std(0), [1, 1], rtol=1e-5)


@_tf1_graph_mode()
def test_a_session_of_its_own():
    with tf.compat.v1.Session() as sess:
        assert sess.run(tf.argmax(SAMPLE, axis=0)).tolist() == [2, 1]


@_tf1_graph_mode()
def test_a_session_that_is_handed_on():
    with tf.compat.v1.Session() as sess:
        assert total(sess, SAMPLE) == 18


@_tf1_graph_mode()
def test_the_session_of_a_test_case():
    with tf.test.TestCase().test_session():
        assert tf.math.count_nonzero(SAMPLE - 1).eval() == 4


@_tf1_graph_mode()
def test_approximately(sess):
    assert sess.run(tf.math.log(2.0)) == pytest.approx(0.693147)


@_tf1_graph_mode()
def test_a_feed_of_the_wrong_shape(sess):
    pair = tf.compat.v1.placeholder(tf.float32, [2])
    with pytest.raises(ValueError, match="Cannot feed"):
        sess.run(pair, {pair: [1, 2, 3]})


@_tf1_graph_mode()
def test_a_feed_that_is_left_out(sess):
    with pytest.raises(tf.errors.InvalidArgumentError):
        sess.run(tf.compat.v1.placeholder(tf.float32) + 1)


@_tf1_graph_mode()
def test_a_default_that_can_be_fed(sess):
    scale = tf.compat.v1.placeholder_with_default(2.0, [])
    assert [sess.run(scale * 3), sess.run(scale * 3, {scale: 5.0})] == [6, 15]


@_tf1_graph_mode()
def test_the_default_session(sess):
    assert tf.compat.v1.get_default_session() is sess
    assert not tf.executing_eagerly()


@_tf1_graph_mode()
def test_only_a_graph(graph):
    assert standardize(tf.compat.v1.placeholder(tf.float32, [None, 2])).shape.as_list() == [None, 2]


@_tf1_graph_mode()
def test_fetches_keep_their_structure(sess):
    fetched = sess.run({"ends": (tf.reduce_min(SAMPLE), tf.reduce_max(SAMPLE)), "op": tf.no_op()})
    assert fetched == {"ends": (1, 6), "op": None}


@_tf1_graph_mode()
def test_draws_stay_in_their_range(sess):
    draws = sess.run(tf.random.uniform([50], 2, 3))
    assert ((draws >= 2) & (draws < 3)).all()


@_tf1_graph_mode()
def test_seeded_noise_is_centred(sess):
    assert abs(sess.run(tf.random.normal([900], seed=1)).mean()) < 0.15


@_tf1_graph_mode()
def test_gamma_draws_have_a_column_for_each_shape(sess):
    shapes = tf.constant([1.0, 20.0])
    assert sess.run(_tf1_random_gamma([3], shapes, seed=1)).shape == (3, 2)


@_tf1_graph_mode_class()
class TestAccumulator:
    @_tf1_graph_mode()
    def setup_method(self):
        tf.compat.v1.reset_default_graph()
        self.sum = tf.compat.v1.Variable([0.0, 0.0])
        self.sess = tf.compat.v1.Session()
        self.sess.run(self.sum.initializer)

    @_tf1_graph_mode()
    def teardown_method(self):
        self.sess.close()

    def test_rows_add_up(self):
        for row in SAMPLE:
            self.sess.run(tf.compat.v1.assign_add(self.sum, row))
        assert self.sess.run(self.sum).tolist() == [9, 9]

    def test_one_element_is_set(self):
        self.sess.run(tf.group(tf.compat.v1.scatter_update(self.sum, [1], [4.0])))
        assert self.sess.run(self.sum).tolist() == [0, 4]

    def test_a_value_is_loaded(self):
        self.sum.load([7.0, 8.0], self.sess)
        assert self.sum.eval(self.sess).tolist() == [7, 8]


class TestInNosesStyle:
    def setup_method(self):
        self.rows = SAMPLE[:2]

    @_tf1_graph_mode()
    def test_cumulative_sum(self):
        with tf.compat.v1.Session() as sess:
            assert sess.run(tf.cumsum(self.rows)).tolist() == [[1, 2], [4, 8]]
