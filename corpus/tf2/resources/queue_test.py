"""Queues and queue runners."""
import contextlib
import tensorflow as tf
from tensorflow.python.eager import context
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
    stack.enter_context(context.graph_mode())
    # New threads start in the default mode.
    stack.callback(setattr, context, "default_execution_mode", context.default_execution_mode)
    context.default_execution_mode = context.GRAPH_MODE
    # Otherwise a traced function would create its variables eagerly.
    switches = context.context().context_switches
    stack.callback(setattr, switches, "stack", switches.stack)
    switches.stack = []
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


class QueueTest(tf.test.TestCase):

  @_tf1_graph_mode()
  def testFirstInFirstOut(self):
    with self.cached_session(use_gpu=False):
      queue = tf.queue.FIFOQueue(5, tf.string)
      for name in ["ada", "bo", "cy"]:
        queue.enqueue(name).run()
      front = queue.dequeue()
      self.assertEqual(b"ada", front.eval())
      self.assertEqual(b"bo", front.eval())
      self.assertEqual(1, queue.size().eval())

  @_tf1_graph_mode()
  def testClosedQueue(self):
    queue = tf.queue.FIFOQueue(5, tf.int32, shapes=[[]])
    fill = queue.enqueue_many([[1, 2, 3]])
    pair = queue.dequeue_up_to(2)
    with self.cached_session(use_gpu=False):
      self.evaluate(fill)
      self.evaluate(queue.close())
      self.assertAllEqual([1, 2], self.evaluate(pair))
      self.assertAllEqual([3], self.evaluate(pair))
      with self.assertRaises(tf.errors.OutOfRangeError):
        self.evaluate(pair)
      with self.assertRaises(tf.errors.CancelledError):
        self.evaluate(fill)

  @_tf1_graph_mode()
  def testPadding(self):
    queue = tf.queue.PaddingFIFOQueue(4, tf.int32, shapes=[[None]])
    sentence = tf.compat.v1.placeholder(tf.int32, [None])
    push = queue.enqueue(sentence)
    with self.cached_session(use_gpu=False) as sess:
      sess.run(push, {sentence: [9]})
      sess.run(push, {sentence: [4, 5, 6]})
      self.assertAllEqual([[9, 0, 0], [4, 5, 6]], self.evaluate(queue.dequeue_many(2)))

  @_tf1_graph_mode()
  def testProducerThread(self):
    queue = tf.queue.FIFOQueue(1, tf.int32)
    pushes = [queue.enqueue(n * n) for n in range(4)]
    pop = queue.dequeue()
    with self.cached_session(use_gpu=False) as sess:

      def produce():
        for push in pushes:
          sess.run(push)

      producer = self.checkedThread(target=produce)
      producer.start()
      got = [self.evaluate(pop) for _ in pushes]
      producer.join()
    self.assertEqual([0, 1, 4, 9], got)

  @_tf1_graph_mode()
  def testBatchingWithQueueRunners(self):
    item, = tf.compat.v1.train.slice_input_producer([tf.range(4)], num_epochs=1, shuffle=False)
    batch = tf.compat.v1.train.batch([item], batch_size=2)
    with self.cached_session(use_gpu=False) as sess:
      self.evaluate(tf.compat.v1.local_variables_initializer())
      coord = tf.train.Coordinator()
      threads = tf.compat.v1.train.start_queue_runners(sess=sess, coord=coord)
      self.assertAllEqual([0, 1], self.evaluate(batch))
      self.assertAllEqual([2, 3], self.evaluate(batch))
      with self.assertRaises(tf.errors.OutOfRangeError):
        self.evaluate(batch)
      coord.request_stop()
      coord.join(threads)


if __name__ == "__main__":
  tf.test.main()
