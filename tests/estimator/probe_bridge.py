"""Run beside a migrated `uses.py`, in a process of its own, since the bridge switches Keras."""

import json
import os
import sys

import pytest
import tensorflow as tf
import uses

assert tf.keras.Model.__module__.startswith("keras."), "importing switches nothing"
assert "tensorflow_estimator" not in sys.modules

assert uses.direct().__name__ == "RunConfig"
assert tf.keras.Model.__module__.startswith("tf_keras."), "even after Keras 3 was looked up"
assert os.environ["TF_USE_LEGACY_KERAS"] == "1"

os.environ["TF_CONFIG"] = json.dumps({"cluster": {"chief": ["a:1"], "worker": ["b:1"]}})
with pytest.raises(NotImplementedError, match="several machines"):
    uses.direct()(train_distribute=tf.distribute.get_strategy())

for name, function in vars(uses).items():
    if name.startswith("name_"):
        function()
