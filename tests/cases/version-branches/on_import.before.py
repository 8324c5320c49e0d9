import unittest

import tensorflow as tf
from tensorflow.python import tf2


class ModeTest(tf.test.TestCase):
    @unittest.skipIf(tf2.enabled(), "needs a graph")  # finding
    def test_fed(self):
        tf.placeholder(tf.int32)
