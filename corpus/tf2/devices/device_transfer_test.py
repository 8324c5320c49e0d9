"""Moving dataset elements between devices."""

import os
import sys

import numpy as np

from tensorflow.core.protobuf import config_pb2
from tensorflow.python.data.experimental.ops import prefetching_ops
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.framework import ops
from tensorflow.python.framework import test_util
from tensorflow.python.ops import math_ops
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_50b455_support import _tf1_graph_mode_class


def _readings():
    """A dataset of (int, float, string) from a Python generator."""

    def generate():
        for i in range(4):
            yield i, i / 4.0, "probe-%d" % i

    return dataset_ops.Dataset.from_generator(
        generate, output_types=(dtypes.int32, dtypes.float32, dtypes.string)
    )


def _two_cpus():
    return config_pb2.ConfigProto(device_count={"CPU": 2})


@_tf1_graph_mode_class()
class DeviceTransferTest(test.TestCase):
    def _assertReadings(self, sess, next_element, scale=1):
        for i in range(4):
            count, level, label = sess.run(next_element)
            self.assertEqual(i * scale, count)
            self.assertNear(i / 4.0 * scale, level, 1e-6)
            self.assertEqual(("probe-%d" % i).encode(), label)
        with self.assertRaises(errors.OutOfRangeError):
            sess.run(next_element)

    def testCopyToSecondCpu(self):
        dataset = _readings().apply(prefetching_ops.copy_to_device("/cpu:1"))
        with ops.device("/cpu:1"):
            iterator = dataset_ops.make_initializable_iterator(dataset)
            next_element = iterator.get_next()
        self.assertEqual((dtypes.int32, dtypes.float32, dtypes.string), dataset_ops.get_legacy_output_types(dataset))
        with self.cached_session(config=_two_cpus(), use_gpu=False) as sess:
            self.evaluate(iterator.initializer)
            self._assertReadings(sess, next_element)

    def testCopyThereAndBack(self):
        dataset = (
            dataset_ops.Dataset.range(3)
            .apply(prefetching_ops.copy_to_device("/cpu:1"))
            .apply(prefetching_ops.copy_to_device("/cpu:0", source_device="/cpu:1"))
        )
        with ops.device("/cpu:0"):
            next_element = dataset_ops.make_one_shot_iterator(dataset).get_next()
        with self.cached_session(config=_two_cpus(), use_gpu=False):
            self.assertEqual([0, 1, 2], [self.evaluate(next_element) for _ in range(3)])

    def testCopyRestartsWithInitializer(self):
        dataset = dataset_ops.Dataset.from_tensor_slices({"v": np.arange(5.0)})
        dataset = dataset.apply(prefetching_ops.copy_to_device("/cpu:1"))
        with ops.device("/cpu:1"):
            iterator = dataset_ops.make_initializable_iterator(dataset)
            next_element = iterator.get_next()
        with self.cached_session(config=_two_cpus(), use_gpu=False):
            for _ in range(2):
                self.evaluate(iterator.initializer)
                self.assertEqual({"v": 0.0}, self.evaluate(next_element))
                self.assertEqual({"v": 1.0}, self.evaluate(next_element))

    def testPrefetchToSecondCpu(self):
        dataset = _readings().apply(prefetching_ops.prefetch_to_device("/cpu:1"))
        with ops.device("/cpu:1"):
            iterator = dataset_ops.make_initializable_iterator(dataset)
            next_element = iterator.get_next()
        with self.cached_session(config=_two_cpus(), use_gpu=False) as sess:
            self.evaluate(iterator.initializer)
            self._assertReadings(sess, next_element)

    def testPrefetchToSameDevice(self):
        dataset = dataset_ops.Dataset.range(6, 9).apply(
            prefetching_ops.prefetch_to_device("/cpu:0", buffer_size=2)
        )
        next_element = dataset_ops.make_one_shot_iterator(dataset).get_next()
        with self.cached_session(use_gpu=False):
            for expected in range(6, 9):
                self.assertEqual(expected, self.evaluate(next_element))
            with self.assertRaises(errors.OutOfRangeError):
                self.evaluate(next_element)

    def testMapOnGpuStructure(self):
        # Building it needs no GPU; only running it does.
        dataset = _readings().apply(
            prefetching_ops.map_on_gpu(lambda n, x, label: (x > 0.5, n * 2))
        )
        self.assertEqual((dtypes.bool, dtypes.int32), dataset_ops.get_legacy_output_types(dataset))

    def testCopyToGpu(self):
        if not test_util.is_gpu_available():
            self.skipTest("needs a GPU")
        dataset = _readings().apply(prefetching_ops.copy_to_device("/gpu:0"))
        with ops.device("/gpu:0"):
            iterator = dataset_ops.make_initializable_iterator(dataset)
            next_element = iterator.get_next()
        with self.cached_session(use_gpu=True) as sess:
            self.evaluate(iterator.initializer)
            self._assertReadings(sess, next_element)

    def testPrefetchToGpu(self):
        if not test_util.is_gpu_available():
            self.skipTest("needs a GPU")
        dataset = _readings().apply(prefetching_ops.prefetch_to_device("/gpu:0"))
        iterator = dataset_ops.make_initializable_iterator(dataset)
        next_element = iterator.get_next()
        with self.cached_session(use_gpu=True) as sess:
            self.evaluate(iterator.initializer)
            self._assertReadings(sess, next_element)

    def testMapOnGpu(self):
        if not test_util.is_gpu_available():
            self.skipTest("needs a GPU")

        def triple(count, level, label):
            return count * 3, math_ops.multiply(level, 3.0), label

        dataset = _readings().apply(prefetching_ops.copy_to_device("/gpu:0"))
        dataset = dataset.apply(prefetching_ops.map_on_gpu(triple))
        with ops.device("/gpu:0"):
            iterator = dataset_ops.make_initializable_iterator(dataset)
            next_element = iterator.get_next()
        with self.cached_session(use_gpu=True) as sess:
            self.evaluate(iterator.initializer)
            self._assertReadings(sess, next_element, scale=3)


if __name__ == "__main__":
    test.main()
