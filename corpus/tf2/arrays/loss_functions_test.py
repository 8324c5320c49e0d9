"""Losses, tested with pytest functions and no test case."""

import math
import os
import sys

import numpy as np
import pytest
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_5f21e2_support import _tf1_graph_mode


@pytest.fixture
@_tf1_graph_mode()
def sess():
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        yield session


@_tf1_graph_mode()
def test_softmax_cross_entropy():
    loss = tf.compat.v1.nn.softmax_cross_entropy_with_logits_v2(
        labels=[[0.0, 1.0, 0.0, 0.0]], logits=tf.zeros([1, 4])
    )
    with tf.compat.v1.Session() as session:
        np.testing.assert_allclose(session.run(loss), [math.log(4)], rtol=1e-6)


@_tf1_graph_mode()
def test_cosine_of_unit_vectors():
    unit = tf.nn.l2_normalize(tf.constant([[3.0, 4.0], [0.0, 2.0]]), dim=1)
    with tf.compat.v1.Session():
        cosine = tf.reduce_sum(unit[0] * unit[1]).eval()
    assert cosine == pytest.approx(0.8, abs=1e-6)


@pytest.mark.parametrize("error, expected", [(0.5, 0.125), (3.0, 2.5)])
@_tf1_graph_mode()
def test_huber(sess, error, expected):
    prediction = tf.compat.v1.placeholder(tf.float32, [1])
    loss = tf.compat.v1.losses.huber_loss([0.0], prediction)
    assert sess.run(loss, {prediction: [error]}) == expected
