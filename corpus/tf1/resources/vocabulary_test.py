"""Lookup tables."""

import os

from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import constant_op
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.ops import lookup_ops
from tensorflow.python.platform import test


def _colour_table():
    return lookup_ops.StaticHashTableV1(
        lookup_ops.KeyValueTensorInitializer(["red", "green"], [10, 20]), default_value=-1
    )


class VocabularyTest(test.TestCase):
    def testLookup(self):
        with self.test_session():
            table = _colour_table()
            table.initializer.run()
            codes = table.lookup(constant_op.constant(["green", "mauve", "red"]))
            self.assertAllEqual([20, -1, 10], codes.eval())
            self.assertEqual(2, table.size().eval())

    def testLookupBeforeInitializer(self):
        code = _colour_table().lookup(constant_op.constant("red"))
        with self.test_session() as sess:
            with self.assertRaises(errors.FailedPreconditionError):
                sess.run(code)
            sess.run(lookup_ops.tables_initializer())
            self.assertEqual(10, sess.run(code))

    def testVocabularyFile(self):
        path = os.path.join(self.get_temp_dir(), "words.txt")
        with open(path, "w") as out:
            out.write("north\neast\nsouth\n")
        table = lookup_ops.index_table_from_file(path, num_oov_buckets=1)
        ids = table.lookup(constant_op.constant(["south", "up", "north"]))
        with self.test_session() as sess:
            sess.run(lookup_ops.tables_initializer())
            self.assertAllEqual([2, 3, 0], sess.run(ids))

    def testMutableTable(self):
        table = lookup_ops.MutableHashTable(dtypes.string, dtypes.int64, default_value=0)
        count = table.lookup(constant_op.constant("fig"))
        bump = table.insert(constant_op.constant("fig"), count + 1)
        with self.test_session() as sess:
            self.assertEqual(0, sess.run(count))
            sess.run(bump)
            sess.run(bump)
            self.assertEqual(2, sess.run(count))

    def testTableInsideADataset(self):
        table = _colour_table()
        dataset = dataset_ops.Dataset.from_tensor_slices(["red", "teal"]).map(table.lookup)
        iterator = dataset.make_initializable_iterator()
        code = iterator.get_next()
        with self.test_session() as sess:
            sess.run(table.initializer)
            sess.run(iterator.initializer)
            self.assertEqual(10, sess.run(code))
            self.assertEqual(-1, sess.run(code))


if __name__ == "__main__":
    test.main()
