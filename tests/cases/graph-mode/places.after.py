import contextlib

import pytest
import tensorflow as tf
from absl.testing import parameterized


class _tf1_graph_mode: ...


def _tf1_graph_mode_for(test, *patches, **options):
  """Stays in graph mode until `test` has been torn down."""
  stack = contextlib.ExitStack()
  test.addCleanup(stack.close)
  stack.enter_context(_tf1_graph_mode(*patches, lasting=False, **options))



class MethodTest(tf.test.TestCase, parameterized.TestCase):

  @parameterized.parameters(1, 2)
  @_tf1_graph_mode()
  def test_pinned(self, n):
    self.assertEqual("x:0", tf.constant(n, name="x").name)

  def test_plain(self):
    self.assertEqual(2, self.evaluate(tf.add(1, 1)))


class SetUpTest(tf.test.TestCase):

  def setUp(self):
    super().setUp()
    _tf1_graph_mode_for(self)
    self.x = tf.placeholder(tf.int32)

  def test_needs_no_decorator(self):
    self.assertEqual(1, self.x.eval({self.x: 1}))


class TearDownTest(tf.test.TestCase):

  def setUp(self):
    super().setUp()
    _tf1_graph_mode_for(self)

  # It counts the ops.
  def tearDown(self):
    self.assertTrue(tf.get_collection("kept"))


@pytest.fixture
@_tf1_graph_mode()
def session():
  with tf.Session() as sess:
    yield sess
