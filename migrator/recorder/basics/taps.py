"""Calls a function of ours with a tensor's value whenever that is computed, in any mode."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow
from tensorflow.python.eager import context
from tensorflow.python.framework import ops

from .encoder import eager_value
from .hooks import Function

tf = tensorflow.compat.v1
_KEPT: list[Function] = []  # TensorFlow holds one weakly, and an op may be copied to another graph.


def computed_in_python(function: Function, inputs: list[Any], dtype: Any) -> Any:
    tensors = [tf.convert_to_tensor(each) for each in inputs]
    if context.executing_eagerly():
        return tf.constant(function(*map(eager_value, tensors)), dtype)
    _KEPT.append(function)
    with ops.device("/device:CPU:0"):
        return tf.py_func(function, [tf.stop_gradient(each) for each in tensors], dtype)


def tapped(value: Any, notice: Function) -> Any:
    """The same tensor or slices. Whatever uses them has `notice` called with the dense array."""

    def tell(array: Any) -> Any:
        notice(np.array(array))
        return True

    with ops.control_dependencies([computed_in_python(tell, [value], tf.bool)]):
        if isinstance(value, tf.IndexedSlices):
            return tf.IndexedSlices(tf.identity(value.values), value.indices, value.dense_shape)
        return tf.identity(value)
