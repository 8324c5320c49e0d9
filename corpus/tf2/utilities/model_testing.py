"""Helpers shared by model tests."""

import numpy as np
import tensorflow as tf


def pick_strategy():
    """Mirrors over several GPUs, or else uses the one best device."""
    gpus = tf.config.experimental.list_physical_devices("GPU")
    if len(gpus) > 1:
        return tf.compat.v1.distribute.MirroredStrategy()
    return tf.compat.v1.distribute.OneDeviceStrategy("/gpu:0" if gpus else "/cpu:0")


def test_with_strategy(method):
    """Decorates a test method so that it is handed a distribution strategy."""

    def with_strategy(self):
        return method(self, pick_strategy())

    with_strategy.__name__ = method.__name__
    return with_strategy


test_with_strategy.__test__ = False  # A decorator, in spite of its name.


def coordinate_grid(batch, height, width, channels):
    """Images in which each pixel holds its row plus its column."""
    plane = np.add.outer(np.arange(height), np.arange(width))
    return tf.cast(np.tile(plane[None, :, :, None], [batch, 1, 1, channels]),
                   tf.float32, name="ToFloat")


def grid_or_placeholder(batch, height, width, channels):
    """A coordinate grid, or a placeholder when a size is unknown."""
    if None in (batch, height, width, channels):
        return tf.compat.v1.placeholder(tf.float32, [batch, height, width, channels])
    return coordinate_grid(batch, height, width, channels)
