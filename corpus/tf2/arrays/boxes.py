"""Geometry of boxes given as rows of [top, left, bottom, right]."""

import tensorflow as tf


def area(boxes, scope=None):
    with tf.compat.v1.name_scope(scope, "Area", [boxes]):
        top, left, bottom, right = tf.unstack(boxes, axis=1)
        return (bottom - top) * (right - left)


def overlap(first, second):
    """Intersection over union of each pair of rows."""
    corner = tf.maximum(first[:, :2], second[:, :2])
    opposite = tf.minimum(first[:, 2:], second[:, 2:])
    shared = tf.reduce_prod(tf.maximum(opposite - corner, 0.0), axis=1)
    return tf.compat.v1.div(shared, area(first) + area(second) - shared)


def zero_small(boxes, min_area):
    """Replaces whole rows by zeros."""
    return tf.compat.v1.where(area(boxes) >= min_area, boxes, tf.zeros_like(boxes))


def count(boxes):
    """The number of boxes: an int when it is known, or else a tensor."""
    static = tf.compat.dimension_value(boxes.get_shape()[0])
    return tf.shape(boxes)[0] if static is None else static
