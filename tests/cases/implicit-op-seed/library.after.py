import tensorflow as tf


def shuffled(values, seed=None):
    return tf.random_shuffle(values, seed)


class ShuffleTest(tf.test.TestCase):
    def test_order(self):
        tf.set_random_seed(1)
        order = shuffled([1, 2, 3])  # finding
        self.assertAllEqual([2, 3, 1], self.evaluate(order))

    def test_order_for_a_seed(self):
        tf.set_random_seed(1)
        self.assertAllEqual([3, 2, 1], self.evaluate(shuffled([1, 2, 3], seed=4)))

    def test_nothing_to_shuffle(self):
        self.assertAllEqual([1], self.evaluate(shuffled([1])))
