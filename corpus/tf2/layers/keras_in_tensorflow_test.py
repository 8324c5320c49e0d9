"""`tf.keras` as it was in a graph."""

import os
import sys

import numpy as np
import tensorflow as tf
import tf_keras
from tf_keras.api._v1 import keras as keras_v1

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_85c0aa_support import _tf1_graph_mode_class, _tf1_predict_classes
from _tf1_85c0aa_support_keras import _tf1_cosine_similarity

X = np.array([[1.0, 2.0], [3.0, -4.0]], np.float32)


class Scale(tf_keras.layers.Layer):
    def build(self, shape):
        three = keras_v1.initializers.Constant(3.0)
        self.factor = self.add_weight("factor", [tf.compat.dimension_value(shape[-1])],
                                      initializer=three)

    def call(self, inputs):
        return inputs * self.factor


def summing(units=1, **options):
    return tf_keras.layers.Dense(units, kernel_initializer="ones", input_shape=(2,), **options)


@_tf1_graph_mode_class()
class KerasInTensorFlowTest(tf.test.TestCase):
    def test_functional_model(self):
        inputs = tf_keras.Input((2,))
        model = tf_keras.Model(inputs, tf_keras.layers.Activation("relu")(Scale()(inputs)))
        self.assertAllEqual([[3, 6], [9, 0]], model.predict(X))

    def test_convolution(self):
        layer = tf_keras.layers.Conv2D(1, 2, kernel_initializer="ones", input_shape=(2, 2, 1))
        self.assertAllEqual([2], tf_keras.Sequential([layer]).predict(X[None, :, :, None]).ravel())

    def test_one_step_of_descent(self):
        model = tf_keras.Sequential([summing(use_bias=False)])
        model.compile(tf_keras.optimizers.legacy.SGD(lr=0.1), "mse")
        self.assertAllClose(5, model.train_on_batch(X, np.zeros((2, 1))))
        self.assertAllClose([[1], [0]], model.get_weights()[0])

    def test_the_rate_can_be_read(self):
        self.assertAllClose(0.25,
                            tf_keras.backend.get_value(tf_keras.optimizers.legacy.SGD(lr=0.25).lr))

    def test_classes_of_one_sigmoid(self):
        model = tf_keras.Sequential([summing(activation="sigmoid")])
        self.assertAllEqual([[1], [0]], _tf1_predict_classes(model)(X))

    def test_cosine_similarity_of_equal_vectors(self):
        loss = _tf1_cosine_similarity()(tf.constant(X), tf.constant(X))
        self.assertAllClose(1, self.evaluate(loss))

    def test_a_layer_on_a_placeholder(self):
        fed = tf.compat.v1.placeholder(tf.float32, [None, 2])
        outputs = summing()(fed)
        with self.cached_session() as sess:
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.assertAllEqual([[3], [-1]], sess.run(outputs, {fed: X}))
