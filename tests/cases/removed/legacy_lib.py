"""A library that names removed things in every place that runs at import."""
import abc

import tensorflow as tf
from tensorflow.contrib import crf
from tensorflow.contrib.seq2seq.python.ops import helper
from tensorflow.python.framework import ops

OPTIMIZER = tf.contrib.opt.LazyAdamOptimizer(0.1)
UNSTACK = helper._unstack_ta


class Cell(tf.contrib.rnn.NASCell, metaclass=abc.ABCMeta):
    pass


ops.register_dense_tensor_like_type(Cell)


@tf.contrib.compiler.jit_thing("fast")
def compiled(x):
    return x


def double(x, config=tf.contrib.learn.Experiment):
    choices = {"lazy": tf.contrib.opt.LazyAdamOptimizer, "plain": 2}
    return x * choices["plain"] if not isinstance(x, Cell) else config()


def decode(x):
    return crf.crf_decode(x)


def is_chief(task):
    return task == tf.contrib.learn.TaskType.MASTER
