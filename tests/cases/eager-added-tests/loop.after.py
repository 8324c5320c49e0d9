import contextlib

import tensorflow as tf


class _tf1_graph_mode: ...


class SizeTest(tf.test.TestCase):
    def check(self, size):
        self.assertEqual(size, self.evaluate(tf.size(tf.ones(size))))

    def test_empty(self):
        self.check(0)


def make_test(size):
    def test(self):
        count = tf.compat.v1.placeholder(tf.int32, [])
        with self.test_session():
            self.assertEqual(size, tf.size(tf.ones([count])).eval({count: size}))
        self.check(size)

    return test


for size in (1, 2):
    setattr(SizeTest, "test_size_%d" % size, _tf1_graph_mode()(make_test(size)))
