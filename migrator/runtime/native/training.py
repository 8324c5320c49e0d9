import os

import keras
import tensorflow as tf


class _tf1_native_RMSprop(keras.optimizers.RMSprop):
    """Starts each mean square at one, as TensorFlow 1 did, so that its first steps are small."""

    def add_variable_from_reference(self, reference_variable, name=None, initializer="zeros"):
        initializer = "ones" if name == "velocity" else initializer
        return super().add_variable_from_reference(reference_variable, name, initializer)


def _tf1_native_save_numbered(checkpoint, prefix, step, keep):
    """Writes `prefix-step`, and keeps the latest few."""
    folder, name = os.path.split(prefix)
    manager = tf.train.CheckpointManager(checkpoint, folder or ".", keep, checkpoint_name=name)
    return manager.save(int(step))


def _tf1_native_restore(checkpoint, path):
    """Fails unless each variable gets its value."""
    if "_CHECKPOINTABLE_OBJECT_GRAPH" not in dict(tf.train.list_variables(path)):
        raise ValueError(f"{path} is from TensorFlow 1; convert it with `migrator checkpoint`")
    checkpoint.read(path).expect_partial().assert_existing_objects_matched()


def _tf1_native_as_picture(images):
    """Scales each image of floats to the range that a summary shows, with zero as grey or black."""
    if not images.dtype.is_floating:
        return images
    scaled = tf.math.divide_no_nan(images, tf.reduce_max(abs(images), [1, 2, 3], keepdims=True))
    return tf.where(tf.reduce_min(images, [1, 2, 3], keepdims=True) < 0, scaled / 2 + 0.5, scaled)


def _tf1_native_as_numpy(results):
    return tf.nest.map_structure(lambda each: each if each is None else each.numpy(), results)


def _tf1_native_specs_like(tensors):
    """For batches of any size."""
    return tf.nest.map_structure(lambda t: tf.TensorSpec([None, *t.shape[1:]], t.dtype), tensors)
