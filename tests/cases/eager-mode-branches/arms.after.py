import tensorflow as tf


class ArmsTest(tf.test.TestCase):
    def test_skipped_eagerly(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def test_has_an_eager_arm(self):
        total = tf.add(1, 2)
        value = self.evaluate(total)
        self.assertEqual(3, value)

    def test_checks_more_in_a_graph(self):
        total = tf.add(1, 2)
        self.assertEqual(tf.int32, total.dtype)
        self.assertEqual(3, self.evaluate(total))
        self.assertEqual(6, self.evaluate(total * 2))
