import tensorflow as tf


class ArmsTest(tf.test.TestCase):
    def test_skipped_eagerly(self):
        if tf.executing_eagerly():
            self.skipTest("It has a session.")
        with self.cached_session():
            self.assertEqual(3, tf.add(1, 2).eval())

    def test_has_an_eager_arm(self):
        total = tf.add(1, 2)
        if not tf.executing_eagerly():
            with self.cached_session() as sess:
                value = sess.run(total)
        else:
            # No session is needed.
            value = total.numpy()
        self.assertEqual(3, value)

    def test_checks_more_in_a_graph(self):
        total = tf.add(1, 2)
        self.assertEqual(tf.int32, total.dtype)
        if not tf.executing_eagerly():
            with self.cached_session():
                self.assertEqual(3, total.eval())
                self.assertEqual(6, (total * 2).eval())
