import tensorflow as tf


class RunsTest(tf.test.TestCase):

    def test_all_runs(self):
        with self.cached_session():  # kept comment
            a = self.evaluate(tf.constant(1))
            b = [self.evaluate(tf.constant(n)) for n in range(2)]
            with self.assertRaises(tf.errors.OpError):
                self.evaluate([a,  # first
                               b])

    def test_a_feed_keeps_the_name(self):
        x = tf.placeholder(tf.int32)
        with tf.Session() as s:
            self.evaluate(tf.constant(1))
            s.run(x, {x: 1})

    def test_used_after_the_block(self):
        with self.cached_session() as sess:
            self.evaluate(tf.constant(1))
        sess.run(tf.constant(2))
