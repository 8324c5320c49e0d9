import tensorflow as tf


class TrainingTest(tf.test.TestCase):
    def test_variables_out_of_sight(self):
        loss = tf.reduce_sum(tf.layers.dense(tf.ones([1, 1]), 1))
        train = tf.train.GradientDescentOptimizer(0.25).minimize(loss)
        self.evaluate(train)
