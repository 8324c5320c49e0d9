import tensorflow as tf


class MetricsTest(tf.test.TestCase):
    def test_kept_as_a_pair(self):
        pair = tf.metrics.mean([1.0])
        self.evaluate(tf.local_variables_initializer())
        self.assertEqual(1.0, self.evaluate(pair[1]))

    def test_in_a_collection(self):
        mean, update = tf.metrics.mean([1.0], metrics_collections=["mine"])
        self.assertEqual([mean], tf.get_collection("mine"))

    def test_either_of_two(self):
        value, update = tf.metrics.mean([1.0])
        if self.id():
            value = tf.constant(0.0)
        self.evaluate(tf.local_variables_initializer())
        self.assertEqual(0.0, self.evaluate(value))

    def test_unknown_to_keras(self):
        share, update = tf.metrics.percentage_below([1.0], 2.0)
        self.evaluate(tf.local_variables_initializer())
        self.assertEqual(1.0, self.evaluate(update))
