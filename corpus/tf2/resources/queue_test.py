"""Queues and queue runners."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_c67e51_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class QueueTest(tf.test.TestCase):
    def testFirstInFirstOut(self):
        with self.cached_session(use_gpu=False):
            queue = tf.queue.FIFOQueue(5, tf.string)
            for name in ["ada", "bo", "cy"]:
                queue.enqueue(name).run()
            front = queue.dequeue()
            self.assertEqual(b"ada", front.eval())
            self.assertEqual(b"bo", front.eval())
            self.assertEqual(1, queue.size().eval())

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

    def testPadding(self):
        queue = tf.queue.PaddingFIFOQueue(4, tf.int32, shapes=[[None]])
        sentence = tf.compat.v1.placeholder(tf.int32, [None])
        push = queue.enqueue(sentence)
        with self.cached_session(use_gpu=False) as sess:
            sess.run(push, {sentence: [9]})
            sess.run(push, {sentence: [4, 5, 6]})
            self.assertAllEqual([[9, 0, 0], [4, 5, 6]],
                                self.evaluate(queue.dequeue_many(2)))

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

    def testBatchingWithQueueRunners(self):
        (item,) = tf.compat.v1.train.slice_input_producer([tf.range(4)], num_epochs=1, shuffle=False)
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
