import numpy as np
import tensorflow as tf

tf.enable_eager_execution()


def orders(digits, seed, *rest):
    np.random.shuffle(digits)
    yield digits.shuffle(10)
    yield digits.shuffle(10, seed=None)
    yield digits.shuffle(10, seed, False)
    yield digits.shuffle(10, seed=1, reshuffle_each_iteration=False)
    yield digits.shuffle(10, seed)  # finding
    yield digits.shuffle(*rest)  # finding
    yield digits.apply(tf.data.experimental.shuffle_and_repeat(10, seed=2))  # finding
