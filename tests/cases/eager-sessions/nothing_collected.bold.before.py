import tensorflow as tf


class CollectedTest(tf.test.TestCase):
    def inputs(self, count):
        return tf.py_func(lambda: list(range(count)), [], [tf.int64] * count)

    def test_eagerly_this_could_not_fail(self):  # stays
        with self.test_session():
            self.assertEqual(0, tf.report_uninitialized_variables().eval().size)

    def test_inputs_are_made_outside_the_guard(self):
        values = self.inputs(3)
        counts = tf.Variable([0])

        with self.test_session():
            counts.initializer.run()

            self.assertEqual([0], counts.eval())
            picked = tf.gather(values, [5])
            with self.assertRaisesOpError("is not in"):
                picked.eval()
