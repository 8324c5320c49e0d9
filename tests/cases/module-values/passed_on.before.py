import numpy as np
import tensorflow as tf
from tensorflow import nn


def entropy(p, backend=tf):
    return -backend.log(p)


def pick(name, is_lazy):
    if is_lazy:
        library = tf
    else:
        library = np
    return library.log, tf.train.__dict__[name], getattr(nn, name)
