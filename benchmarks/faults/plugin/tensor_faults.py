"""What damaged code does to a tensor, in the same way on both versions of TensorFlow."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf


def tensors_in(value: Any) -> list[Any]:
    items = value if type(value) in (list, tuple) else [value]
    return [item for item in items if _is_numeric_tensor(item)]


def _is_numeric_tensor(value: Any) -> bool:
    # Not `isinstance`, which asks a lazy module or a mock for its class.
    return issubclass(type(value), tf.Tensor) and value.dtype not in (tf.resource, tf.variant)


def _of_each_tensor(damage: Callable[[Any], Any]) -> Callable[[Any], Any]:
    @functools.wraps(damage)
    def damaged(value: Any) -> Any:
        if type(value) in (list, tuple) and tensors_in(value):
            return type(value)([damaged(item) for item in value])
        return damage(value) if _is_numeric_tensor(value) else value

    return damaged


@_of_each_tensor
def change_value(x: Any) -> Any:
    if x.dtype.is_floating or x.dtype.is_complex:
        return x * 1.05 + 0.01
    if x.dtype.is_bool:
        return tf.logical_not(x)
    return x + 1 if x.dtype.is_integer else x


@_of_each_tensor
def change_dtype(x: Any) -> Any:
    others = {"float32": "float64", "float64": "float32", "int32": "int64", "int64": "int32"}
    return tf.cast(x, others[x.dtype.name]) if x.dtype.name in others else x


@_of_each_tensor
def add_axis(x: Any) -> Any:
    return tf.expand_dims(x, 0)


@_of_each_tensor
def transpose(x: Any) -> Any:
    return tf.transpose(x)


@_of_each_tensor
def cut_gradient(x: Any) -> Any:
    return tf.stop_gradient(x)


@_of_each_tensor
def branch_on(x: Any) -> Any:
    if tf.size(x, out_type=tf.int64) < 0:
        return tf.zeros_like(x)
    return x


@_of_each_tensor
def lose_shape(x: Any) -> Any:
    return x if tf.executing_eagerly() else tf.placeholder_with_default(x, None)


@_of_each_tensor
def read_shape(x: Any) -> Any:
    return tf.reshape(x, [int(size) for size in x.shape.as_list()])
