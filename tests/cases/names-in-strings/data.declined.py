from unittest import mock

import tensorflow as tf


def test_patches(client):
    client.patch("/tensorflow.log")
    mock.patch("library.placeholder")
    mock.patch.object(tf.train.Saver, "save")
    return "tensorflow.placeholder".split("."), getattr(tf, "ones"), getattr(client, "log")
