import contextlib

import tensorflow as tf


class _tf1_graph_mode: ...


class CollectedTest(tf.test.TestCase):
    def inputs(self, count):
        return tf.compat.v1.py_func(lambda: list(range(count)), [],
                                    [tf.int64] * count)

    @_tf1_graph_mode()
    def test_eagerly_this_could_not_fail(self):  # stays
        with self.cached_session(use_gpu=False):
            self.assertEqual(
                0, tf.compat.v1.report_uninitialized_variables().eval().size)

    def test_inputs_are_made_outside_the_guard(self):
        self.enter_context(tf.device("CPU"))
        values = self.inputs(3)
        counts = tf.Variable([0])

        self.assertEqual([0], self.evaluate(counts))
        with self.assertRaisesOpError("is not in"):
            picked = tf.gather(values, [5])
            self.evaluate(picked)
