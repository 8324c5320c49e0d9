import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_configured(self):
        with tf.Session(config=tf.ConfigProto()) as sess:
            self.assertEqual(1, sess.run(tf.constant(1)))

    def test_passed_on(self):
        with self.test_session() as sess:
            self.assertEqual([1], list(map(sess.run, [tf.constant(1)])))

    def test_fetched_by_name(self):
        one = tf.constant(1, name="one")
        with self.test_session() as sess:
            self.assertEqual(1, sess.run("one:0"))
