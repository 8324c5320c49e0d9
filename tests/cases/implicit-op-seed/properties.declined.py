import tensorflow as tf


class PropertiesTest(tf.test.TestCase):

    def test_seeded(self):
        self.assertAllClose([0.3], self.evaluate(tf.random_normal([1], seed=1)))

    def test_shape_and_mean(self):
        got = self.evaluate(tf.random_normal([1000]))
        self.assertEqual((1000,), got.shape)
        self.assertNear(0.0, got.mean(), 0.2)
