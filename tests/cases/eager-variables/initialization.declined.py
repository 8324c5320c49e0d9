import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_read_too_early(self):
        v = tf.Variable(1)
        with self.test_session() as sess:
            with self.assertRaises(tf.errors.FailedPreconditionError):
                sess.run(v)
            sess.run(v.initializer)

    def test_initialized_again(self):
        v = tf.Variable(1)
        with self.test_session() as sess:
            for _ in range(2):
                sess.run(v.initializer)
                self.assertEqual(2, sess.run(tf.assign_add(v, 1)))

    def test_changes_shape(self):
        v = tf.Variable([1])
        with self.test_session() as sess:
            sess.run(v.initializer)
            sess.run(tf.assign(v, [1, 2], validate_shape=False))
