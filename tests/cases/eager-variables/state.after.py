import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_named_initializer(self):
        v = tf.Variable(np.ones(2), name="v")
        table = tf.compat.v1.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(["a"], [1]), -1)
        self.evaluate(v.assign_sub([1, 1], use_locking=True))
        self.assertAllEqual([0, 0], self.evaluate(v))
        self.assertEqual(1, self.evaluate(table.lookup(tf.constant("a"))))
