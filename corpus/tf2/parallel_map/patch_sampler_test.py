"""Tests for patch_sampler.py."""

from absl.testing import parameterized
import numpy as np
import tensorflow as tf

import patch_sampler
from _tf1_92c294_support import _tf1_graph_mode_class

BASE_SEED = [3, 5]


@_tf1_graph_mode_class()
class PatchSamplerTest(tf.test.TestCase, parameterized.TestCase):
    def _expected(self, sess, index):
        """The patches of one element, cut with NumPy."""
        seed = [93 + index, 155 + 2 * index + 1]
        image = sess.run(patch_sampler.noise_image(tf.constant(seed, tf.int64)))
        return image.reshape(2, 2, 2, 2).transpose(0, 2, 1, 3).reshape(4, 4)

    def testAdvance(self):
        with self.cached_session(use_gpu=False):
            seed = patch_sampler.advance(tf.constant([3000, 5], tf.int64), tf.constant(2, tf.int64))
            self.assertAllEqual([27481, 160], self.evaluate(seed))

    def testPatches(self):
        image = tf.reshape(tf.range(16.0), [1, 4, 4, 1])
        with self.cached_session(use_gpu=False):
            self.assertAllEqual(
                [[0, 1, 4, 5], [2, 3, 6, 7], [8, 9, 12, 13], [10, 11, 14, 15]],
                patch_sampler.patches(image).eval(),
            )

    @parameterized.named_parameters(("Serial", 1), ("FourAtOnce", 4))
    def testElementsComeInOrder(self, parallel_calls):
        dataset = patch_sampler.patch_dataset(6, BASE_SEED, parallel_calls, patch_sampler.devices())
        iterator = tf.compat.v1.data.make_initializable_iterator(dataset)
        next_patches = iterator.get_next()
        with self.cached_session(use_gpu=True) as sess:
            self.evaluate(iterator.initializer)
            for index in range(6):
                self.assertAllClose(self._expected(sess, index), self.evaluate(next_patches))
            with self.assertRaises(tf.errors.OutOfRangeError):
                self.evaluate(next_patches)

    def testEpochsRepeatAndElementsDiffer(self):
        dataset = patch_sampler.patch_dataset(3, BASE_SEED, 3, ["/cpu:0"])
        epoch = tf.compat.v1.data.make_one_shot_iterator(dataset.repeat(2).batch(3)).get_next()
        with self.cached_session():
            first = self.evaluate(epoch)
            second = self.evaluate(epoch)
        self.assertAllEqual(first, second)
        self.assertEqual(48, len(np.unique(first)))

    def testAlternatingDevicesDoesNotHang(self):
        if not tf.test.is_gpu_available():
            self.skipTest("needs a GPU")
        dataset = patch_sampler.patch_dataset(32, BASE_SEED, 8, ["/gpu:0", "/cpu:0"])
        next_patches = tf.compat.v1.data.make_one_shot_iterator(dataset).get_next()
        with self.cached_session(use_gpu=True) as sess:
            for index in range(32):
                self.assertAllClose(self._expected(sess, index), self.evaluate(next_patches))


if __name__ == "__main__":
    tf.test.main()
