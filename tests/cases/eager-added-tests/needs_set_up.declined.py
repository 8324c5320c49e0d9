import tensorflow as tf


def added(self):
    with self.test_session():
        self.assertEqual(1, self.one.eval())


class BuildsTest(tf.test.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.one = tf.constant(1)

    def test_twice(self):
        with self.test_session():
            self.assertEqual(2, (self.one * 2).eval())


class UnknownNameTest(tf.test.TestCase):
    def test_sum(self):
        with self.test_session():
            self.assertEqual(3, tf.add(1, 2).eval())


setattr(BuildsTest, "test_added", added)
setattr(UnknownNameTest, added.__name__, added)
