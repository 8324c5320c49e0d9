import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_comments_and_strings(self):
        with tf.Graph().as_default(), tf.Session() as sess:  # the only session
            # Its second line is part of the value.
            text = tf.constant("""a
            b""")

            self.assertIn(b"\n            b", sess.run(text))

    def test_other_items_stay(self):
        with self.test_session(), self.subTest("sum"):
            self.assertEqual(3, tf.reduce_sum(np.arange(3)).eval())


def test_function():
    with tf.Session() as sess:
        assert sess.run(tf.constant(6) * 7) == 42
        assert sess.run([tf.constant(1), tf.constant(2)]) == [1, 2]


class HelperTest(tf.test.TestCase):

    def sum_of(self, numbers):
        with self.test_session():
            return tf.reduce_sum(numbers).eval()

    def test_helper(self):
        with self.test_session():
            self.assertEqual(3, self.sum_of([1, 2]))
