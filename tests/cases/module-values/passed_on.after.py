import numpy as np
import tensorflow as tf


def entropy(p, backend=tf.compat.v1):
    return -backend.log(p)


def pick(name, is_lazy):
    if is_lazy:
        library = tf.compat.v1
    else:
        library = np
    return library.log, tf.compat.v1.train.__dict__[name], getattr(tf.compat.v1.nn, name)
