import tensorflow as tf


class PlainTest(tf.test.TestCase):

    def setUp(self):
        super().setUp()
        self.numbers = [1, 2]

    def test_pure_ops(self):
        with self.cached_session() as sess:
            self.assertAllEqual([2, 4], sess.run(tf.multiply(self.numbers, 2)))

    def test_no_ops(self):
        self.assertEqual(3, sum(self.numbers))

    def test_written_for_eager(self):
        count = tf.Variable(1)
        count.assign_add(1)
        self.assertEqual(2, count.numpy())

    def test_left_alone(self):  # migrator: skip
        tf.placeholder(tf.int32)
