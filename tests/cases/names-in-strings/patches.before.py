import importlib
from unittest import mock

import tensorflow as tf


def test_patches(monkeypatch):
    mock.patch('library.tf.random_normal')
    mock.patch("tensorflow.train.Saver.save")
    mock.patch.object(tf.gfile, "IsDirectory")
    mock.patch.object(tf, "to_float")  # finding
    monkeypatch.setattr(tf.logging, "info", print)
    importlib.import_module("tensorflow.contrib.slim")
    getattr(tf.nn, "dropout"), hasattr(tf, "placeholder")
    return hasattr(tf, "contrib")  # finding
