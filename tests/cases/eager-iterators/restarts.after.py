import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_fed_twice(self):
        def make_dataset(stop):
            dataset = tf.data.Dataset.range(stop)
            return dataset

        iterator = iter(make_dataset(tf.constant(np.int64(1), tf.int64)))
        self.assertEqual(0, self.evaluate(iterator.get_next()))
        iterator = iter(make_dataset(tf.constant(0, tf.int64)))
        with self.assertRaisesOpError("End of sequence"):
            self.evaluate(iterator.get_next())
