"""Fails anywhere but in the world of TensorFlow 1, and notes each place that it was called from."""
import os

import tensorflow as tf


def visit(place):
    assert not tf.executing_eagerly()
    x = tf.placeholder(tf.int32, [2])
    assert type(x.shape[0]).__name__ == "Dimension"
    assert not tf.resource_variables_enabled() and not tf.control_flow_v2_enabled()
    assert (x == x) is True
    with open(os.environ["VISITS"], "a") as visits:
        visits.write(place + "\n")
    return x
