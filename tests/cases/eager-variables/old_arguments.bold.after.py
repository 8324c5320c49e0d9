import tensorflow as tf


class VariableTest(tf.test.TestCase):
    def test_arguments_that_the_new_class_would_swallow(self):
        listed = tf.compat.v1.Variable(1, collections=["mine"])
        plain = tf.Variable(2)
        self.assertEqual(3, self.evaluate(listed + plain))
