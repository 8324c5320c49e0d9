import tensorflow as tf


class RangeTest(tf.test.TestCase):
    def test_first_batch(self):
        iterator = (
            tf.data.Dataset.range(4)
            .batch(2)
            .make_one_shot_iterator())
        item = iterator.get_next()
        with self.test_session() as sess:
            self.assertAllEqual([0, 1], sess.run(item))
