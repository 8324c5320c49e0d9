import contextlib

import tensorflow as tf


class _tf1_graph_mode: ...


SIZE = 3
with _tf1_graph_mode():
    ONES = tf.ones([SIZE])
    TWOS = ONES * 2
OPS = [tf.add, lambda x: tf.square(x)]


class ValuesTest(tf.test.TestCase):
    with _tf1_graph_mode():
        HALF = tf.constant(0.5)

    def test_it(self):
        self.assertTrue(TWOS.graph)
