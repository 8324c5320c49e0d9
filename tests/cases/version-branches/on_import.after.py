import unittest

import tensorflow as tf


_tf1_version = "1.15.5"  # The checks below still take their TensorFlow 1 path.


class ModeTest(tf.test.TestCase):
    @unittest.skipIf(_tf1_version.startswith("2"), "needs a graph")  # finding
    def test_fed(self):
        tf.placeholder(tf.int32)
