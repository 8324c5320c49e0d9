import tensorflow as tf


class OthersTest(tf.test.TestCase):
    def test_metric(self):
        mean, update = tf.metrics.mean([1.0, 3.0])
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            sess.run(update)
            self.assertEqual(2.0, sess.run(mean))

    def test_queue(self):
        queue = tf.FIFOQueue(2, tf.int32)
        with self.test_session() as sess:
            sess.run(queue.enqueue(7))
            self.assertEqual(7, sess.run(queue.dequeue()))
