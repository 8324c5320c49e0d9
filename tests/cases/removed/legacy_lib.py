"""A library that names removed things in every place that runs at import."""
import abc

import six
import tensorflow as tf
from tensorflow.contrib import quantize
from tensorflow.contrib.seq2seq.python.ops import helper
from tensorflow.python.framework import ops

OPTIMIZER = tf.contrib.opt.ShampooOptimizer(0.1)
UNSTACK = helper._unstack_ta


class Cell(tf.contrib.rnn.UGRNNCell, metaclass=abc.ABCMeta):
    pass


class Registering(type):
    pass


class Trainer(tf.contrib.learn.Estimator, metaclass=Registering):
    pass


class Both(six.with_metaclass(Registering, tf.contrib.learn.Evaluable, tf.contrib.learn.Trainable)):
    pass


TRAINS = issubclass(Trainer, tf.contrib.learn.Estimator)
ops.register_dense_tensor_like_type(Cell)


@tf.contrib.compiler.jit_thing("fast")
def compiled(x):
    return x


def double(x, config=tf.contrib.learn.Experiment):
    choices = {"lazy": tf.contrib.opt.ShampooOptimizer, "plain": 2}
    return x * choices["plain"] if not isinstance(x, Cell) else config()


def decode(x):
    return quantize.create_eval_graph(x)


def is_chief(task):
    return task == tf.contrib.learn.TaskType.MASTER
