import tensorflow as tf


class TrainingTest(tf.test.TestCase):
    def test_variables_out_of_sight(self):
        loss = tf.reduce_sum(tf.layers.dense(tf.ones([1, 1]), 1))
        train = tf.train.GradientDescentOptimizer(0.25).minimize(loss)
        self.evaluate(train)

    def test_two_steps_in_one_run(self):
        weight = tf.Variable(2.0)
        optimizer = tf.train.GradientDescentOptimizer(0.25)
        first = optimizer.minimize(weight * 2.0)
        second = optimizer.minimize(weight * 3.0)
        self.evaluate([first, second])
