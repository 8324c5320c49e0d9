"""Splitting global batches between replicas."""

import os
import sys

from tensorflow.python.data.experimental.ops import distribute
from tensorflow.python.data.kernel_tests import test_base
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import errors
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_931304_support import _tf1_graph_mode_class


def _shape_of(dataset):
    return dataset_ops.get_legacy_output_shapes(dataset).as_list()


@_tf1_graph_mode_class()
class RebatchTest(test_base.DatasetTestBase):
    def testEvenSplit(self):
        dataset = dataset_ops.Dataset.range(12).batch(6, drop_remainder=True)
        split = distribute._LegacyRebatchDataset(dataset, num_replicas=3)
        self.assertEqual([2], _shape_of(split))
        self.assertDatasetProduces(split, [[n, n + 1] for n in range(0, 12, 2)])

    def testUnknownBatchSize(self):
        split = distribute._LegacyRebatchDataset(
            dataset_ops.Dataset.range(8).batch(4), 2)
        self.assertEqual([None], _shape_of(split))
        self.assertDatasetProduces(split, [[0, 1], [2, 3], [4, 5], [6, 7]])

    def testUnevenSplit(self):
        dataset = dataset_ops.Dataset.range(5).batch(5, drop_remainder=True)
        split = distribute._LegacyRebatchDataset(dataset, num_replicas=2)
        get_next = self.getNext(split)
        self.assertAllEqual([0, 1, 2], self.evaluate(get_next()))
        self.assertAllEqual([3, 4], self.evaluate(get_next()))
        with self.assertRaises(errors.OutOfRangeError):
            self.evaluate(get_next())

    def testNestedElements(self):
        dataset = dataset_ops.Dataset.range(4).map(lambda n: {"n": n, "minus": -n})
        split = distribute._LegacyRebatchDataset(dataset.batch(4), num_replicas=2)
        self.assertDatasetProduces(
            split,
            [
                {"n": [0, 1], "minus": [0, -1]},
                {"n": [2, 3], "minus": [-2, -3]},
            ],
        )

    def testScalarsAreRefused(self):
        with self.assertRaisesRegex(ValueError, "batch"):
            distribute._LegacyRebatchDataset(
                dataset_ops.Dataset.range(4), num_replicas=2)


if __name__ == "__main__":
    test.main()
