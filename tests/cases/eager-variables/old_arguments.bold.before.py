import tensorflow as tf


class VariableTest(tf.test.TestCase):
    def test_arguments_that_the_new_class_would_swallow(self):
        listed = tf.Variable(1, collections=["mine"])
        plain = tf.Variable(2, use_resource=True, expected_shape=[])
        with self.test_session() as sess:
            sess.run(tf.variables_initializer([listed, plain]))
            self.assertEqual(3, sess.run(listed + plain))
