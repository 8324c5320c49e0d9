import tensorflow as tf


class DrawsTest(tf.test.TestCase):

    def test_draws(self):
        draw = tf.random_normal([2])  # finding
        with self.test_session() as sess:
            got = sess.run(draw * 2)
        self.assertAllClose([0.3, -1.2], got.tolist())
