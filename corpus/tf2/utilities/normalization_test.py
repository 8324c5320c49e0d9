"""Batch normalization, as ops and as layers."""

import numpy as np
import tensorflow as tf
from tf_keras.api._v1 import keras as keras_v1
from tf_keras.api._v1.keras.__internal__.legacy import layers as v1_layers

import model_testing
from _tf1_e7e8cf_support import _tf1_graph_mode_class

BATCH = np.array([[1.0, 10.0], [3.0, 30.0]], dtype=np.float32)


@_tf1_graph_mode_class()
class BatchNormalizationTest(tf.test.TestCase):
    def testMomentsThenNormalize(self):
        mean, variance = tf.nn.moments(tf.constant(BATCH), axes=[0], keepdims=True)
        out = tf.nn.batch_normalization(
            BATCH, mean, variance, offset=1.0, scale=2.0, variance_epsilon=1e-8
        )
        with self.cached_session():
            self.assertAllClose([[1.0, 100.0]], self.evaluate(variance))
            self.assertAllClose([[-1.0, -1.0], [3.0, 3.0]], self.evaluate(out),
                                atol=1e-5)

    def testFusedOnAGrid(self):
        grid = model_testing.coordinate_grid(2, 2, 2, 1)
        out, mean, _ = tf.compat.v1.nn.fused_batch_norm(grid, scale=[1.0], offset=[0.0], epsilon=0.5)
        with self.cached_session():
            got, got_mean = self.evaluate([out, mean])
        self.assertAllClose([1.0], got_mean)
        self.assertAllClose([[-1.0, 0.0], [0.0, 1.0]], got[0, :, :, 0], atol=1e-5)

    def testMovingMeanMovesOnlyWithUpdateOps(self):
        out = v1_layers.batch_normalization(
            tf.constant(BATCH), momentum=0.5, training=True, name="norm"
        )
        updates = tf.compat.v1.get_collection(tf.compat.v1.GraphKeys.UPDATE_OPS)
        (moving_mean,) = [v for v in tf.compat.v1.global_variables()
                          if "moving_mean" in v.name]
        with self.cached_session():
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.assertAllClose([[-1, -1], [1, 1]], self.evaluate(out), atol=1e-3)
            self.assertAllEqual([0.0, 0.0], self.evaluate(moving_mean))
            self.evaluate(updates)
            self.assertAllClose([1.0, 10.0], self.evaluate(moving_mean))

    def testKerasLayerAtInference(self):
        layer = keras_v1.layers.BatchNormalization(
            epsilon=3.0, beta_initializer=tf.compat.v1.constant_initializer(0.25)
        )
        out = layer(tf.constant(BATCH), training=False)
        self.evaluate(tf.compat.v1.variables_initializer(layer.variables))
        self.assertAllClose(BATCH / 2.0 + 0.25, self.evaluate(out))


if __name__ == "__main__":
    tf.test.main()
