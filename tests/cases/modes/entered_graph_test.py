"""A graph is made the default and never left."""
import tensorflow as tf


class EnteredGraphTest(tf.test.TestCase):

    def test_interactive_session_stays_open(self):
        self.sess = tf.InteractiveSession(graph=tf.Graph())
        self.assertEqual(2, tf.constant(2).eval())

    def test_later_test_is_not_disturbed(self):
        self.assertEqual(4, self.evaluate(tf.add(2, 2)))
