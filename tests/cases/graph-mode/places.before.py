import pytest
import tensorflow as tf
from absl.testing import parameterized

tf.compat.v1.disable_v2_behavior()


class MethodTest(tf.test.TestCase, parameterized.TestCase):

  @parameterized.parameters(1, 2)
  def test_pinned(self, n):
    self.assertEqual("x:0", tf.constant(n, name="x").name)

  def test_plain(self):
    self.assertEqual(2, self.evaluate(tf.add(1, 1)))


class SetUpTest(tf.test.TestCase):

  def setUp(self):
    super().setUp()
    self.x = tf.placeholder(tf.int32)

  def test_needs_no_decorator(self):
    self.assertEqual(1, self.x.eval({self.x: 1}))


class TearDownTest(tf.test.TestCase):

  # It counts the ops.
  def tearDown(self):
    self.assertTrue(tf.get_collection("kept"))


@pytest.fixture
def session():
  with tf.Session() as sess:
    yield sess
