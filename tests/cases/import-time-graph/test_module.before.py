import tensorflow as tf

SIZE = 3
ONES = tf.ones([SIZE])
TWOS = ONES * 2
OPS = [tf.add, lambda x: tf.square(x)]


class ValuesTest(tf.test.TestCase):
    HALF = tf.constant(0.5)

    def test_it(self):
        self.assertTrue(TWOS.graph)
