import tensorflow as tf


class SizeTest(tf.test.TestCase):
    def check(self, size):
        with self.test_session():
            self.assertEqual(size, tf.size(tf.ones(size)).eval())

    def test_empty(self):
        self.check(0)


def make_test(size):
    def test(self):
        count = tf.placeholder(tf.int32, [])
        with self.test_session():
            self.assertEqual(size, tf.size(tf.ones([count])).eval({count: size}))
        self.check(size)

    return test


for size in (1, 2):
    setattr(SizeTest, "test_size_%d" % size, make_test(size))
