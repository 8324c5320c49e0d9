"""Transformations checked through the helpers of DatasetTestBase."""

import os
import sys

import tensorflow as tf
from absl.testing import parameterized

from tensorflow.python.data.experimental.ops import scan_ops
from tensorflow.python.data.kernel_tests import test_base
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import constant_op
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.ops import array_ops
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_931304_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class TransformationTest(test_base.DatasetTestBase, parameterized.TestCase):
    @parameterized.named_parameters(
        ("KeepRemainder", False, [[0, 1], [2, 3], [4]]),
        ("DropRemainder", True, [[0, 1], [2, 3]]),
    )
    def testBatch(self, drop_remainder, expected):
        dataset = dataset_ops.Dataset.range(5).batch(2, drop_remainder=drop_remainder)
        self.assertDatasetProduces(dataset, expected_output=expected)

    def testShardThenRepeat(self):
        dataset = dataset_ops.Dataset.range(8).shard(3, 1).repeat(2)
        self.assertDatasetProduces(dataset, [1, 4, 7, 1, 4, 7], num_test_iterations=2)

    def testGetNext(self):
        get_next = self.getNext(dataset_ops.Dataset.range(20).skip(17).take(2))
        self.assertEqual(17, self.evaluate(get_next()))
        self.assertEqual(18, self.evaluate(get_next()))
        with self.assertRaises(errors.OutOfRangeError):
            self.evaluate(get_next())

    def testRunningTotal(self):
        dataset = dataset_ops.Dataset.range(1, 6).apply(
            scan_ops.scan(
                constant_op.constant(0, dtypes.int64), lambda total, n: (total + n, total + n)
            )
        )
        self.assertDatasetProduces(dataset, [1, 3, 6, 10, 15])

    def testCapturedVariable(self):
        offset = tf.compat.v1.Variable(100, dtype=dtypes.int64, use_resource=True)
        self.evaluate(offset.initializer)
        dataset = dataset_ops.Dataset.range(3).map(lambda n: n + offset)
        self.assertDatasetProduces(dataset, [100, 101, 102], requires_initialization=True)

    def testExpectedError(self):
        dataset = dataset_ops.Dataset.from_tensor_slices([1.0, float("nan")]).map(
            lambda x: array_ops.check_numerics(x, "bad reading")
        )
        self.assertDatasetProduces(
            dataset,
            expected_error=(errors.InvalidArgumentError, "bad reading"),
            expected_error_iter=2,
        )


if __name__ == "__main__":
    test.main()
