import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))
