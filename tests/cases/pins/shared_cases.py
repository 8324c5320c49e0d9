import tensorflow as tf


def doubled(test, value):
    x = tf.placeholder(tf.int32)
    with tf.Session() as sess:
        test.assertEqual(2 * value, sess.run(x * 2, {x: value}))


class FedTest(tf.test.TestCase):
    def test_one(self):
        doubled(self, 1)

    def test_seed(self):
        doubled(self, 2)
        self.assertEqual(87654321, tf.get_default_graph().seed)


class FedMixin(object):
    def test_three(self):
        self.assertEqual((), tuple(tf.placeholder(tf.int32, []).shape))

    def test_four(self):
        self.assertEqual(2, tf.placeholder(tf.int32, [2]).shape[0].value)
