"""Base classes for tests in other files."""
import tensorflow as tf


class FedBase(tf.test.TestCase):

    def setUp(self):
        self.x = tf.placeholder(tf.int32)
        self.sess = tf.Session()

    def tearDown(self):
        self.sess.close()


class TemplateChecks(object):

    def build(self):
        return tf.constant(3)

    def prepare(self):
        pass

    def test_gives_three(self):
        made = self.build()
        self.prepare()
        self.assertEqual(3, self.evaluate(made))
