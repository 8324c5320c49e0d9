"""Queues and queue runners."""

import tensorflow as tf


class QueueTest(tf.test.TestCase):
    def testFirstInFirstOut(self):
        with self.test_session():
            queue = tf.FIFOQueue(5, tf.string)
            for name in ["ada", "bo", "cy"]:
                queue.enqueue(name).run()
            front = queue.dequeue()
            self.assertEqual(b"ada", front.eval())
            self.assertEqual(b"bo", front.eval())
            self.assertEqual(1, queue.size().eval())

    def testClosedQueue(self):
        queue = tf.FIFOQueue(5, tf.int32, shapes=[[]])
        fill = queue.enqueue_many([[1, 2, 3]])
        pair = queue.dequeue_up_to(2)
        with self.test_session() as sess:
            sess.run(fill)
            sess.run(queue.close())
            self.assertAllEqual([1, 2], sess.run(pair))
            self.assertAllEqual([3], sess.run(pair))
            with self.assertRaises(tf.errors.OutOfRangeError):
                sess.run(pair)
            with self.assertRaises(tf.errors.CancelledError):
                sess.run(fill)

    def testPadding(self):
        queue = tf.PaddingFIFOQueue(4, tf.int32, shapes=[[None]])
        sentence = tf.placeholder(tf.int32, [None])
        push = queue.enqueue(sentence)
        with self.test_session() as sess:
            sess.run(push, {sentence: [9]})
            sess.run(push, {sentence: [4, 5, 6]})
            self.assertAllEqual([[9, 0, 0], [4, 5, 6]], sess.run(queue.dequeue_many(2)))

    def testProducerThread(self):
        queue = tf.FIFOQueue(1, tf.int32)
        pushes = [queue.enqueue(n * n) for n in range(4)]
        pop = queue.dequeue()
        with self.test_session() as sess:

            def produce():
                for push in pushes:
                    sess.run(push)

            producer = self.checkedThread(target=produce)
            producer.start()
            got = [sess.run(pop) for _ in pushes]
            producer.join()
        self.assertEqual([0, 1, 4, 9], got)

    def testBatchingWithQueueRunners(self):
        (item,) = tf.train.slice_input_producer([tf.range(4)], num_epochs=1, shuffle=False)
        batch = tf.train.batch([item], batch_size=2)
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            coord = tf.train.Coordinator()
            threads = tf.train.start_queue_runners(sess=sess, coord=coord)
            self.assertAllEqual([0, 1], sess.run(batch))
            self.assertAllEqual([2, 3], sess.run(batch))
            with self.assertRaises(tf.errors.OutOfRangeError):
                sess.run(batch)
            coord.request_stop()
            coord.join(threads)


if __name__ == "__main__":
    tf.test.main()
