import tensorflow as tf


class TrainingTest(tf.test.TestCase):
    def test_fed_steps(self):
        weight = tf.Variable(1.0)
        count = tf.Variable(0, trainable=False)
        optimizer = tf.compat.v1.train.MomentumOptimizer(0.1, 0.5)

        def compute_train(x):
            with tf.GradientTape() as tape:
                error = weight * x - 4.0
                loss = error * error
            trained = [weight]
            return optimizer.apply_gradients(
                zip(tape.gradient(loss, trained), trained), count)

        for value in (1.0, 2.0):
            self.evaluate(compute_train(tf.constant(value, tf.float32)))
        self.assertAllClose(2.22, self.evaluate(weight))
        self.assertEqual(2, self.evaluate(count))

    def test_loss_falls(self):
        weight = tf.compat.v1.get_variable("weight", initializer=2.0)
        weights = [weight]

        def compute_loss():
            return tf.square(weight)

        def train():
            with tf.GradientTape() as tape:
                loss = tf.square(weight)
            return tf.compat.v1.train.GradientDescentOptimizer(0.25).apply_gradients(
                zip(tape.gradient(loss, weights), weights))

        before = self.evaluate(compute_loss())
        train()
        self.assertEqual([4.0, 1.0], [before, self.evaluate(compute_loss())])

    def test_given_gradients(self):
        weight = tf.Variable(2.0)
        slope = tf.constant(1.0)
        optimizer = tf.compat.v1.train.AdamOptimizer(0.5)
        for _ in range(2):
            optimizer.apply_gradients([(slope, weight)])
        self.assertAllClose(1.0, self.evaluate(weight), atol=1e-4)
