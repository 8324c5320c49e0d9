"""Lookup tables."""

import os
import sys

from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import constant_op
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.ops import lookup_ops
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_c67e51_support import _tf1_graph_mode_class


def _colour_table():
    return lookup_ops.StaticHashTableV1(
        lookup_ops.KeyValueTensorInitializer(["red", "green"], [10, 20]), default_value=-1
    )


@_tf1_graph_mode_class()
class VocabularyTest(test.TestCase):
    def testLookup(self):
        with self.cached_session(use_gpu=False):
            table = _colour_table()
            table.initializer.run()
            codes = table.lookup(constant_op.constant(["green", "mauve", "red"]))
            self.assertAllEqual([20, -1, 10], codes.eval())
            self.assertEqual(2, table.size().eval())

    def testLookupBeforeInitializer(self):
        code = _colour_table().lookup(constant_op.constant("red"))
        with self.cached_session(use_gpu=False):
            with self.assertRaises(errors.FailedPreconditionError):
                self.evaluate(code)
            self.evaluate(lookup_ops.tables_initializer())
            self.assertEqual(10, self.evaluate(code))

    def testVocabularyFile(self):
        path = os.path.join(self.get_temp_dir(), "words.txt")
        with open(path, "w") as out:
            out.write("north\neast\nsouth\n")
        table = lookup_ops.index_table_from_file(path, num_oov_buckets=1)
        ids = table.lookup(constant_op.constant(["south", "up", "north"]))
        with self.cached_session():
            self.evaluate(lookup_ops.tables_initializer())
            self.assertAllEqual([2, 3, 0], self.evaluate(ids))

    def testMutableTable(self):
        table = lookup_ops.MutableHashTable(dtypes.string, dtypes.int64, default_value=0)
        count = table.lookup(constant_op.constant("fig"))
        bump = table.insert(constant_op.constant("fig"), count + 1)
        with self.cached_session():
            self.assertEqual(0, self.evaluate(count))
            self.evaluate(bump)
            self.evaluate(bump)
            self.assertEqual(2, self.evaluate(count))

    def testTableInsideADataset(self):
        table = _colour_table()
        dataset = dataset_ops.Dataset.from_tensor_slices(["red", "teal"]).map(table.lookup)
        iterator = dataset_ops.make_initializable_iterator(dataset)
        code = iterator.get_next()
        with self.cached_session():
            self.evaluate(table.initializer)
            self.evaluate(iterator.initializer)
            self.assertEqual(10, self.evaluate(code))
            self.assertEqual(-1, self.evaluate(code))


if __name__ == "__main__":
    test.main()
