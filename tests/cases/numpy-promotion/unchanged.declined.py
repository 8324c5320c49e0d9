import subprocess

import numpy as np
import tensorflow as tf


def same_on_both(sess, unknown, path):
    image = sess.run(tf.image.decode_png(path))
    weights = np.random.normal(size=(2, 2)).astype(np.float32)
    yield image + 1, image / 255, image * 0.5, image[0, 0, 0] // 2, image[:, 0] * 2, "%d" % image
    yield image.astype(int) * 300, image.mean() + 1, image.argmax() * 300, image @ image
    yield weights * 2.0, weights * unknown, weights.sum(axis=0) / 3, weights + np.ones(2)
    yield weights.max() * 2, np.sqrt(weights) * np.pi, weights["name"] * float(unknown)
    yield sess.run(unknown) + 1, sess.run(tf.size(path)) + 1, subprocess.run(path) + 2**40
    yield tf.ones([2], tf.uint8) * 300, tf.sqrt(unknown) * np.sqrt(2), [0] * 3 + [1]
    yield sum(image), sum(unknown), np.uint8(255), np.array([1, 2], np.uint8), np.zeros(300, np.uint8)
    image += 1


def endless(items):
    items = [items]
    first = endless(first)
    return np.array(items) * first, lambda x: x + 1


def remainder_is_only_compared(test):
    sizes, blocks = np.array([4, 8], np.int32), np.array([2, 4], np.int64)
    test.assertAllEqual([0, 0], sizes % blocks[0])
    return (sizes % blocks[1] == 0).all()
