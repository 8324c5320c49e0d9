"""Run beside a migrated `uses.py`, in a process of its own, since the bridge switches Keras."""

import importlib
import json
import os
import sys

import pytest
import tensorflow as tf
import uses

assert tf.keras.Model.__module__.startswith("keras."), "importing switches nothing"
importlib.import_module("tensorflow.keras.layers")
assert "tensorflow_estimator" not in sys.modules

assert uses.direct().__name__ == "RunConfig"
assert tf.keras.Model.__module__.startswith("tf_keras."), "even after Keras 3 was looked up"
assert os.environ["TF_USE_LEGACY_KERAS"] == "1"
for root in ("tensorflow", "tensorflow.compat.v1", "tensorflow.compat.v2"):
    layers = importlib.import_module(f"{root}.keras.layers")
    assert layers.Dense is tf.keras.layers.Dense
assert tf.keras.layers.Dense.__module__.startswith("tf_keras."), "no import switches it back"
assert importlib.import_module("tensorflow_probability").layers.DenseFlipout

os.environ["TF_CONFIG"] = json.dumps({"cluster": {"chief": ["a:1"], "worker": ["b:1"]}})
with pytest.raises(NotImplementedError, match="several machines"):
    uses.direct()(train_distribute=tf.distribute.get_strategy())

for name, function in vars(uses).items():
    if name.startswith("name_"):
        function()
