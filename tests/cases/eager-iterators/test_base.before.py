from tensorflow.python.data.kernel_tests import test_base
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import errors


class RangeTest(test_base.DatasetTestBase):

  def test_range(self):
    item = dataset_ops.Dataset.range(1).make_one_shot_iterator().get_next()
    with self.test_session() as sess:
      self.assertEqual(0, sess.run(item))
      with self.assertRaises(errors.OutOfRangeError):
        sess.run(item)
