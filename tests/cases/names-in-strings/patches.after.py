import importlib
from unittest import mock

import tensorflow as tf


def test_patches(monkeypatch):
    mock.patch('tensorflow.random.normal')
    mock.patch("tensorflow.compat.v1.train.Saver.save")
    mock.patch.object(tf.io.gfile, "isdir")
    mock.patch.object(importlib.import_module("tensorflow.compat.v1"), "to_float")  # finding
    monkeypatch.setattr(tf.compat.v1.logging, "info", print)
    importlib.import_module("tf_slim")
    getattr(tf.compat.v1.nn, "dropout"), hasattr(tf.compat.v1, "placeholder")
    return hasattr(tf, "contrib")  # finding
