"""Trains one model with chance taken out, with no part of the checker. It runs on Python 3.7 too.

`witness.py old.py WEIGHTS` saves the first weights. `witness.py native.py WEIGHTS ASSIGNMENTS`
starts from them, by the assignments that `model.toml` spells out.
"""

import json
import runpy
import sys
from typing import Any

import numpy as np
import tensorflow as tf


def _fixed_noise(shape: Any, *_: Any, stddev: float = 1.0, **__: Any) -> Any:
    return tf.constant(stddev * np.random.RandomState(1).randn(*shape), tf.float32)


def _fixed_dropout(x: Any, keep: Any) -> Any:
    noise = np.random.RandomState(2).rand(x.shape[-1]).astype("float32")
    return x * tf.cast(noise < keep, tf.float32) / keep


def _in_order(dataset: Any, *_: Any) -> Any:
    return dataset


def main(script: str, weights: str, assignments: str = "") -> None:
    tf.data.Dataset.shuffle = _in_order
    if not assignments:
        tf.random_normal, tf.nn.dropout = _fixed_noise, _fixed_dropout
        names = runpy.run_path(script)
        first = names["sess"].run({each.op.name: each for each in tf.global_variables()})
        np.savez(weights, **first)
    else:
        import keras

        def drop(layer: Any, x: Any, training: bool = False) -> Any:
            return _fixed_dropout(x, 1 - layer.rate) if training else x

        tf.random.normal, keras.layers.Dropout.call = _fixed_noise, drop
        names = runpy.run_path(script)
        for variable, value in json.loads(assignments).items():
            eval(variable, names).assign(eval(value, {"np": np, "old": np.load(weights)}))
    names["train"]()


if __name__ == "__main__":
    main(*sys.argv[1:])
