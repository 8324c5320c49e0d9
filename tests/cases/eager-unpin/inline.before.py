import contextlib

import tensorflow as tf


@contextlib.contextmanager
def _tf1_graph_mode():
    with tf.Graph().as_default():
        yield


class SumTest(tf.test.TestCase):
    @_tf1_graph_mode()
    def test_sum(self):
        with self.cached_session():
            self.assertEqual(3, tf.add(1, 2).eval())
