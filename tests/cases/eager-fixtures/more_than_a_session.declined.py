import numpy as np
import pytest
import tensorflow as tf


@pytest.fixture
def seeded():
    np.random.seed(1)
    with tf.Session() as sess:
        yield sess


@pytest.fixture
def graph_seeded():
    with tf.Session(graph=tf.Graph()) as sess:
        tf.set_random_seed(1)
        yield sess


@pytest.fixture
def finalized():
    with tf.Session(graph=tf.Graph()) as sess:
        yield sess
        assert len(sess.graph.get_operations()) < 9


@pytest.fixture(params=[1, 2])
def twice():
    return tf.Session()


@pytest.fixture
def sess():
    return tf.Session()


def test_seeded(seeded):
    assert seeded.run(tf.constant(np.random.rand())) < 0.5


def test_draws(graph_seeded):
    assert graph_seeded.run(tf.random_uniform([])) < 2


def test_checked_afterwards(finalized):
    assert finalized.run(tf.add(1, 2)) == 3


def test_for_each_parameter(twice):
    assert twice.run(tf.add(1, 2)) == 3


def test_hands_it_on(sess):
    assert tf.train.Saver([tf.Variable(1)]).save(sess, "model")
