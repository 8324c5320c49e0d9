import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_named_initializer(self):
        v = tf.Variable(np.ones(2), name="v")
        table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1]), -1)
        init = tf.global_variables_initializer()
        with self.test_session() as sess:
            sess.run([init, tf.tables_initializer()])
            sess.run(tf.assign_sub(v, [1, 1], use_locking=True))
            self.assertAllEqual([0, 0], sess.run(v))
            self.assertEqual(1, sess.run(table.lookup(tf.constant("a"))))
