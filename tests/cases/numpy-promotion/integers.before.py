import math

import numpy as np
import tensorflow as tf
from PIL import Image
from tensorflow.keras import backend as K

import levels

STEP = 2**8 + 1


def brighten(level, by=-(100), *, other=None):
    return level + by


def elsewhere(sess, path, either):
    (images, labels), _ = tf.keras.datasets.mnist.load_data()
    photo = np.asarray(Image.open(path).convert("L"))
    yield levels.darkest() - 1, images * STEP, photo.T[..., None] % 300, photo.flat[3] << 1
    yield (labels if either else photo)[np.array([0, 1])] + -1
    yield max(K.eval(tf.ones([2], tf.int16))) ** 2, sum(photo.ravel())
    for position, (label, _) in enumerate(zip(sorted(labels), range(3))):
        yield label * position, labels[position] * len(path)
    yield sess.run(path) + 2**40, photo * np.prod(photo.shape)
    yield sess.run(tf.shape(path))[0] * 86400, np.int8(200), np.asarray([[1], [-1]], np.uint16)


def near_the_limit(sess):
    return sess.run(tf.constant(2147483647)) + 1


class Counter:
    def __init__(self):
        self.level: int = np.uint8(3)

    def current(self):
        return self.level

    def total(self):
        total = 0
        total += self.current()
        return total, math.floor(2.5) * np.float16(2), np.random.rand() * np.ones(3, "f")


def ignore(mask):
    labels = np.zeros(3, np.uint8)
    labels[0] = -1
    labels[1] = 255
    return np.where(mask, labels, -1), np.maximum(300, labels), np.minimum(labels, 3)


def remainder_is_kept():
    sizes, blocks = np.array([4, 8], np.int32), np.array([2, 4], np.int64)
    return sizes % blocks[0]
