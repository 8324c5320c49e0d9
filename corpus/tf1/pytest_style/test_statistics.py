"""Plain functions, with fixtures and bare assertions."""

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

SAMPLE = np.array([[1.0, 2.0], [3.0, 6.0], [5.0, 1.0]], np.float32)


def standardize(x):
    mean, variance = tf.nn.moments(x, [0], keep_dims=True)
    return (x - mean) * tf.rsqrt(variance)


def total(sess, values):
    return sess.run(tf.reduce_sum(values))


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_mean(sess, axis):
    assert_allclose(sess.run(tf.reduce_mean(SAMPLE, reduction_indices=axis)), SAMPLE.mean(axis))


@pytest.mark.parametrize("dtype", [tf.float32, tf.float64], ids=["single", "double"])
def test_standard_scores(sess, dtype):
    scores = sess.run(standardize(tf.cast(SAMPLE, dtype)))
    assert_allclose(scores.std(0), [1, 1], rtol=1e-5)


def test_a_session_of_its_own():
    with tf.Session() as sess:
        assert sess.run(tf.argmax(SAMPLE, dimension=0)).tolist() == [2, 1]


def test_a_session_that_is_handed_on():
    with tf.Session() as sess:
        assert total(sess, SAMPLE) == 18


def test_the_session_of_a_test_case():
    with tf.test.TestCase().test_session():
        assert tf.count_nonzero(SAMPLE - 1).eval() == 4


def test_approximately(sess):
    assert sess.run(tf.log(2.0)) == pytest.approx(0.693147)


def test_a_feed_of_the_wrong_shape(sess):
    pair = tf.placeholder(tf.float32, [2])
    with pytest.raises(ValueError, match="Cannot feed"):
        sess.run(pair, {pair: [1, 2, 3]})


def test_a_feed_that_is_left_out(sess):
    with pytest.raises(tf.errors.InvalidArgumentError):
        sess.run(tf.placeholder(tf.float32) + 1)


def test_a_default_that_can_be_fed(sess):
    scale = tf.placeholder_with_default(2.0, [])
    assert [sess.run(scale * 3), sess.run(scale * 3, {scale: 5.0})] == [6, 15]


def test_the_default_session(sess):
    assert tf.get_default_session() is sess
    assert not tf.executing_eagerly()


def test_only_a_graph(graph):
    assert standardize(tf.placeholder(tf.float32, [None, 2])).shape.as_list() == [None, 2]


def test_fetches_keep_their_structure(sess):
    fetched = sess.run({"ends": (tf.reduce_min(SAMPLE), tf.reduce_max(SAMPLE)), "op": tf.no_op()})
    assert fetched == {"ends": (1, 6), "op": None}


def test_draws_stay_in_their_range(sess):
    draws = sess.run(tf.random.uniform([50], 2, 3))
    assert ((draws >= 2) & (draws < 3)).all()


def test_seeded_noise_is_centred(sess):
    assert abs(sess.run(tf.random.normal([900], seed=1)).mean()) < 0.15


def test_gamma_draws_have_a_column_for_each_shape(sess):
    shapes = tf.constant([1.0, 20.0])
    assert sess.run(tf.random.gamma([3], shapes, seed=1)).shape == (3, 2)


class TestAccumulator:
    def setup_method(self):
        tf.reset_default_graph()
        self.sum = tf.Variable([0.0, 0.0])
        self.sess = tf.Session()
        self.sess.run(self.sum.initializer)

    def teardown_method(self):
        self.sess.close()

    def test_rows_add_up(self):
        for row in SAMPLE:
            self.sess.run(tf.assign_add(self.sum, row))
        assert self.sess.run(self.sum).tolist() == [9, 9]

    def test_one_element_is_set(self):
        self.sess.run(tf.group(tf.scatter_update(self.sum, [1], [4.0])))
        assert self.sess.run(self.sum).tolist() == [0, 4]

    def test_a_value_is_loaded(self):
        self.sum.load([7.0, 8.0], self.sess)
        assert self.sum.eval(self.sess).tolist() == [7, 8]


class TestInNosesStyle:
    def setup(self):
        self.rows = SAMPLE[:2]

    def test_cumulative_sum(self):
        with tf.Session() as sess:
            assert sess.run(tf.cumsum(self.rows)).tolist() == [[1, 2], [4, 8]]
