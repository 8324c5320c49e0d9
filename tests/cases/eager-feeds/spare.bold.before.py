import tensorflow as tf


class FeedTest(tf.test.TestCase):
    def test_one_feed_for_two_runs(self):
        x = tf.placeholder(tf.int32, [])
        y = tf.placeholder(tf.int32, [])
        doubled = x * 2
        total = x + y
        feed = {x: 1, y: 5}
        with self.test_session() as sess:
            self.assertEqual(2, sess.run(doubled, feed))
            self.assertEqual(6, sess.run(total, feed))
