import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_comments_and_strings(self):
        # the only session
        # Its second line is part of the value.
        text = tf.constant("""a
            b""")

        self.assertIn(b"\n            b", self.evaluate(text))

    def test_other_items_stay(self):
        with self.subTest("sum"):
            self.assertEqual(3, self.evaluate(tf.reduce_sum(np.arange(3))))


def test_function():
    assert (tf.constant(6) * 7).numpy() == 42
    assert [tf.constant(1).numpy(), tf.constant(2).numpy()] == [1, 2]


class HelperTest(tf.test.TestCase):

    def sum_of(self, numbers):
        return self.evaluate(tf.reduce_sum(numbers))

    def test_helper(self):
        self.assertEqual(3, self.sum_of([1, 2]))
