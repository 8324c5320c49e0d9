"""Random ops that have a seed of their own."""
import contextlib
import numpy as np
import tensorflow as tf
from tensorflow.python import tf2


@contextlib.contextmanager
def _tf1_graph_mode():
  """Runs a test as TensorFlow 1 did, and restores TensorFlow 2 after it."""
  v1 = tf.compat.v1
  with contextlib.ExitStack() as stack:
    if not v1.control_flow_v2_enabled():  # Already switched.
      yield
      return
    graph = v1.get_default_graph()
    if graph.seed is None:
      graph.seed = v1.get_seed(None)[0]  # The seed that setUp gave.
    stack.enter_context(graph.as_default())
    tf2.disable()  # Keras and tf.data choose by this.
    stack.callback(tf2.enable)
    v1.disable_control_flow_v2()
    stack.callback(v1.enable_control_flow_v2)
    v1.disable_resource_variables()
    stack.callback(v1.enable_resource_variables)
    v1.disable_tensor_equality()
    stack.callback(v1.enable_tensor_equality)
    v1.disable_v2_tensorshape()
    stack.callback(v1.enable_v2_tensorshape)
    yield


class SeededDrawsTest(tf.test.TestCase):

  @_tf1_graph_mode()
  def testEachRunDrawsAgain(self):
    draw = tf.random.uniform([4], seed=11)
    with self.cached_session():
      first, second = self.evaluate(draw), self.evaluate(draw)
    self.assertEqual(8, len(set(first) | set(second)))
    self.assertAllInRange(first, 0.0, 1.0)

  @_tf1_graph_mode()
  def testOneRunDrawsOnce(self):
    noise = tf.random.normal([3], seed=2)
    with self.cached_session(use_gpu=False):
      plus, minus = self.evaluate([noise + 1.0, noise - 1.0])
    self.assertAllClose([2.0, 2.0, 2.0], plus - minus)

  @_tf1_graph_mode()
  def testNewSessionStartsOver(self):
    tf.random.set_seed(1234)
    dice = tf.random.uniform([6], 1, 7, dtype=tf.int32, seed=5)
    with tf.compat.v1.Session():
      first = self.evaluate(dice)
    with tf.compat.v1.Session():
      self.assertAllEqual(first, self.evaluate(dice))
    self.assertAllInRange(first, 1, 6)

  @_tf1_graph_mode()
  def testTruncatedNormalMoments(self):
    with self.cached_session(use_gpu=False):
      sample = tf.random.truncated_normal([2000], mean=5.0, stddev=0.5, seed=8).eval()
    self.assertAllInRange(sample, 4.0, 6.0)
    self.assertNear(5.0, sample.mean(), 0.05)

  @_tf1_graph_mode()
  def testShuffleIsAPermutation(self):
    with self.cached_session(use_gpu=False):
      order = self.evaluate(tf.random.shuffle(tf.range(12), seed=3))
    self.assertEqual(list(range(12)), sorted(order))
    self.assertNotEqual(list(range(12)), list(order))

  @_tf1_graph_mode()
  def testDropoutKeepsMostValues(self):
    with self.cached_session(use_gpu=False):
      kept = self.evaluate(tf.nn.dropout(tf.ones([1000]), rate=1 - 0.8, seed=4))
    self.assertAllClose([0.0, 1.25], np.unique(kept))
    self.assertNear(800, np.count_nonzero(kept), 50)

  @_tf1_graph_mode()
  def testMultinomialAvoidsImpossibleClasses(self):
    logits = tf.math.log([[0.5, 0.0, 0.5]])
    with self.cached_session(use_gpu=False):
      classes = self.evaluate(tf.random.categorical(logits, 40, seed=6, name="multinomial"))
    self.assertEqual({0, 2}, set(classes[0].tolist()))

  @_tf1_graph_mode()
  def testStatelessDrawsRepeat(self):
    draw = tf.random.stateless_normal([3], seed=[7, 9])
    other = tf.random.stateless_normal([3], seed=[7, 10])
    with self.cached_session():
      self.assertAllEqual(draw.eval(), draw.eval())
      self.assertNotAllClose(draw.eval(), other.eval())


if __name__ == "__main__":
  tf.test.main()
