"""Draws noise images and cuts them into patches, inside a parallel map."""

import tensorflow as tf

SIDE = 4


@tf.function
def advance(seed, steps):
    """Moves a stateless seed on by a number of steps."""
    return (seed * 31 + tf.stack([steps, 2 * steps + 1])) % 65521


def noise_image(seed):
    return tf.random.stateless_uniform([1, SIDE, SIDE, 1], seed=seed)


def patches(image):
    """The four quarters of an image, one row each."""
    half = [1, SIDE // 2, SIDE // 2, 1]
    cut = tf.image.extract_patches(
        image, sizes=half, strides=half, rates=[1, 1, 1, 1], padding="VALID"
    )
    return tf.reshape(cut, [4, -1])


def devices():
    return ["/cpu:0", "/gpu:0"] if tf.test.is_gpu_available() else ["/cpu:0"]


def patch_dataset(count, base_seed, parallel_calls, device_names):
    """Element `i` is drawn on device `i` modulo the number of devices."""

    def sample(index):
        with tf.compat.v1.device(device_names[int(index.numpy()) % len(device_names)]):
            seed = advance(tf.constant(base_seed, tf.int64), index)
            return patches(noise_image(seed))

    return tf.data.Dataset.range(count).map(
        lambda index: tf.py_function(sample, [index], tf.float32), num_parallel_calls=parallel_calls
    )
