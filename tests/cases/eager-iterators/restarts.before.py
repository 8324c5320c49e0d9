import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_fed_twice(self):
        stop = tf.placeholder(tf.int64, [])
        dataset = tf.data.Dataset.range(stop)
        iterator = dataset.make_initializable_iterator()
        item = iterator.get_next()
        with self.test_session() as sess:
            sess.run(iterator.initializer, {stop: np.int64(1)})
            self.assertEqual(0, sess.run(item))
            sess.run(iterator.initializer, {stop: 0})
            with self.assertRaisesOpError("End of sequence"):
                sess.run(item)
