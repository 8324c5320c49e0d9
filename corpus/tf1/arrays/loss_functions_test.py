"""Losses, tested with pytest functions and no test case."""

import math

import numpy as np
import pytest
import tensorflow as tf


@pytest.fixture
def sess():
    with tf.Graph().as_default(), tf.Session() as session:
        yield session


def test_softmax_cross_entropy():
    loss = tf.nn.softmax_cross_entropy_with_logits_v2(
        labels=[[0.0, 1.0, 0.0, 0.0]], logits=tf.zeros([1, 4])
    )
    with tf.Session() as session:
        np.testing.assert_allclose(session.run(loss), [math.log(4)], rtol=1e-6)


def test_cosine_of_unit_vectors():
    unit = tf.nn.l2_normalize(tf.constant([[3.0, 4.0], [0.0, 2.0]]), dim=1)
    with tf.Session():
        cosine = tf.reduce_sum(unit[0] * unit[1]).eval()
    assert cosine == pytest.approx(0.8, abs=1e-6)


@pytest.mark.parametrize("error, expected", [(0.5, 0.125), (3.0, 2.5)])
def test_huber(sess, error, expected):
    prediction = tf.placeholder(tf.float32, [1])
    loss = tf.losses.huber_loss([0.0], prediction)
    assert sess.run(loss, {prediction: [error]}) == expected
