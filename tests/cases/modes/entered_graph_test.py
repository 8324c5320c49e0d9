"""A graph is made the default and left only in a clean-up."""
import tensorflow as tf


class EnteredGraphTest(tf.test.TestCase):

    def test_interactive_session_outlives_the_method(self):
        self.addCleanup(tf.InteractiveSession(graph=tf.Graph()).close)
        self.assertEqual(2, tf.constant(2).eval())

    def test_later_test_is_not_disturbed(self):
        self.assertEqual(4, self.evaluate(tf.add(2, 2)))
