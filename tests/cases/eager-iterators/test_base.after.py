from tensorflow.python.data.kernel_tests import test_base
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import errors


class RangeTest(test_base.DatasetTestBase):

  def test_range(self):
    next_element = self.getNext(dataset_ops.Dataset.range(1))
    self.assertEqual(0, self.evaluate(next_element()))
    with self.assertRaises(errors.OutOfRangeError):
      self.evaluate(next_element())
