import tensorflow as tf


class TrainingTest(tf.test.TestCase):
    def test_fed_steps(self):
        weight = tf.Variable(1.0)
        count = tf.Variable(0, trainable=False)
        optimizer = tf.compat.v1.train.MomentumOptimizer(0.1, 0.5)

        @tf.function(autograph=False, input_signature=[tf.TensorSpec([], tf.float32)])
        def run_train(x):
            error = weight * x - 4.0
            optimizer.minimize(error * error, global_step=count, var_list=[weight])

        for value in (1.0, 2.0):
            run_train(value)
        self.assertAllClose(2.22, self.evaluate(weight))
        self.assertEqual(2, self.evaluate(count))

    def test_loss_falls(self):
        weight = tf.compat.v1.get_variable("weight", initializer=2.0)

        @tf.function(autograph=False)
        def compute_loss():
            return tf.square(weight)

        @tf.function(autograph=False)
        def run_train():
            weights = [weight]
            loss = tf.square(weight)
            tf.compat.v1.train.GradientDescentOptimizer(0.25).minimize(
                loss, var_list=weights)

        before = self.evaluate(compute_loss())
        run_train()
        self.assertEqual([4.0, 1.0], [before, self.evaluate(compute_loss())])

    def test_given_gradients(self):
        weight = tf.Variable(2.0)
        slope = tf.constant(1.0)
        optimizer = tf.compat.v1.train.AdamOptimizer(0.5)
        for _ in range(2):
            optimizer.apply_gradients([(slope, weight)])
        self.assertAllClose(1.0, self.evaluate(weight), atol=1e-4)
