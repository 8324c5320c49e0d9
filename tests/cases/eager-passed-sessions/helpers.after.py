import contextlib

import tensorflow as tf


class _tf1_graph_mode: ...


def largest(values, test_case):
    return test_case.evaluate(tf.reduce_max(values))


class HelpersTest(tf.test.TestCase):
    def total(self, values):
        return self.evaluate(tf.reduce_sum(values))

    def test_both_helpers(self):
        self.assertEqual(3, self.total([1, 2]))
        self.assertEqual(2, largest([1, 2], test_case=self))

    @_tf1_graph_mode()
    def test_looks_at_its_graph(self):  # stays
        with self.cached_session(use_gpu=False) as sess:
            self.assertEqual(4, self.total([4]))
            self.assertFalse(sess.graph.finalized)
