import tensorflow as tf


class RunsTest(tf.test.TestCase):

    def test_all_runs(self):
        with self.cached_session() as sess:  # kept comment
            a = sess.run(tf.constant(1))
            b = [sess.run(fetches=tf.constant(n)) for n in range(2)]
            with self.assertRaises(tf.errors.OpError):
                sess.run([a,  # first
                          b])

    def test_a_feed_keeps_the_name(self):
        x = tf.placeholder(tf.int32)
        with tf.Session() as s:
            s.run(tf.constant(1))
            s.run(x, {x: 1})

    def test_used_after_the_block(self):
        with self.cached_session() as sess:
            sess.run(tf.constant(1))
        sess.run(tf.constant(2))
