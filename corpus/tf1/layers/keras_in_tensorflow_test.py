"""`tf.keras` as it was in a graph."""

import numpy as np
import tensorflow as tf

X = np.array([[1.0, 2.0], [3.0, -4.0]], np.float32)


class Scale(tf.keras.layers.Layer):
    def build(self, shape):
        three = tf.keras.initializers.Constant(3.0)
        self.factor = self.add_weight("factor", [shape[-1].value], initializer=three)

    def call(self, inputs):
        return inputs * self.factor


def summing(units=1, **options):
    return tf.keras.layers.Dense(units, kernel_initializer="ones", input_shape=(2,), **options)


class KerasInTensorFlowTest(tf.test.TestCase):
    def test_functional_model(self):
        inputs = tf.keras.Input((2,))
        model = tf.keras.Model(inputs, tf.keras.layers.Activation("relu")(Scale()(inputs)))
        self.assertAllEqual([[3, 6], [9, 0]], model.predict(X))

    def test_convolution(self):
        layer = tf.keras.layers.Conv2D(1, 2, kernel_initializer="ones", input_shape=(2, 2, 1))
        self.assertAllEqual([2], tf.keras.Sequential([layer]).predict(X[None, :, :, None]).ravel())

    def test_one_step_of_descent(self):
        model = tf.keras.Sequential([summing(use_bias=False)])
        model.compile(tf.keras.optimizers.SGD(lr=0.1), "mse")
        self.assertAllClose(5, model.train_on_batch(X, np.zeros((2, 1))))
        self.assertAllClose([[1], [0]], model.get_weights()[0])

    def test_the_rate_can_be_read(self):
        self.assertAllClose(0.25, tf.keras.backend.get_value(tf.keras.optimizers.SGD(lr=0.25).lr))

    def test_classes_of_one_sigmoid(self):
        model = tf.keras.Sequential([summing(activation="sigmoid")])
        self.assertAllEqual([[1], [0]], model.predict_classes(X))

    def test_cosine_similarity_of_equal_vectors(self):
        loss = tf.keras.losses.CosineSimilarity()(tf.constant(X), tf.constant(X))
        self.assertAllClose(1, self.evaluate(loss))

    def test_a_layer_on_a_placeholder(self):
        fed = tf.placeholder(tf.float32, [None, 2])
        outputs = summing()(fed)
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            self.assertAllEqual([[3], [-1]], sess.run(outputs, {fed: X}))
