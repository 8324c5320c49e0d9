"""Batch normalization, as ops and as layers."""

import numpy as np
import tensorflow as tf

import model_testing

BATCH = np.array([[1.0, 10.0], [3.0, 30.0]], dtype=np.float32)


class BatchNormalizationTest(tf.test.TestCase):
    def testMomentsThenNormalize(self):
        mean, variance = tf.nn.moments(tf.constant(BATCH), axes=[0], keep_dims=True)
        out = tf.nn.batch_normalization(
            BATCH, mean, variance, offset=1.0, scale=2.0, variance_epsilon=1e-8
        )
        with self.test_session() as sess:
            self.assertAllClose([[1.0, 100.0]], sess.run(variance))
            self.assertAllClose([[-1.0, -1.0], [3.0, 3.0]], sess.run(out), atol=1e-5)

    def testFusedOnAGrid(self):
        grid = model_testing.coordinate_grid(2, 2, 2, 1)
        out, mean, _ = tf.nn.fused_batch_norm(grid, scale=[1.0], offset=[0.0], epsilon=0.5)
        with self.test_session() as sess:
            got, got_mean = sess.run([out, mean])
        self.assertAllClose([1.0], got_mean)
        self.assertAllClose([[-1.0, 0.0], [0.0, 1.0]], got[0, :, :, 0], atol=1e-5)

    def testMovingMeanMovesOnlyWithUpdateOps(self):
        out = tf.layers.batch_normalization(
            tf.constant(BATCH), momentum=0.5, training=True, name="norm"
        )
        updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
        (moving_mean,) = [v for v in tf.global_variables() if "moving_mean" in v.name]
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            self.assertAllClose([[-1, -1], [1, 1]], sess.run(out), atol=1e-3)
            self.assertAllEqual([0.0, 0.0], sess.run(moving_mean))
            sess.run(updates)
            self.assertAllClose([1.0, 10.0], sess.run(moving_mean))

    def testKerasLayerAtInference(self):
        layer = tf.keras.layers.BatchNormalization(
            epsilon=3.0, beta_initializer=tf.constant_initializer(0.25)
        )
        out = layer(tf.constant(BATCH), training=False)
        self.evaluate(tf.variables_initializer(layer.variables))
        self.assertAllClose(BATCH / 2.0 + 0.25, self.evaluate(out))


if __name__ == "__main__":
    tf.test.main()
