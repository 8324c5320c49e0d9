import tensorflow as tf


class RangeTest(tf.test.TestCase):
    def test_first_batch(self):
        iterator = iter(
            tf.data.Dataset.range(4)
            .batch(2))
        item = next(iterator)
        self.assertAllEqual([0, 1], self.evaluate(item))
