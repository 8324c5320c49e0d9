"""Runs that wait, and what ends the wait."""

import tensorflow as tf


class DeadlinesTest(tf.test.TestCase):
    def test_a_deadline_for_one_run(self):
        waiting = tf.FIFOQueue(1, tf.int32).dequeue()
        with self.test_session() as sess, self.assertRaises(tf.errors.DeadlineExceededError):
            sess.run(waiting, options=tf.RunOptions(timeout_in_ms=20))

    def test_a_deadline_for_the_session(self):
        waiting = tf.FIFOQueue(1, tf.int32).dequeue()
        with tf.Session(config=tf.ConfigProto(operation_timeout_in_ms=20)) as sess:
            self.assertRaises(tf.errors.DeadlineExceededError, sess.run, waiting)

    def test_a_closed_queue_takes_no_more(self):
        queue = tf.FIFOQueue(1, tf.int32)
        with self.test_session() as sess:
            sess.run(queue.close(cancel_pending_enqueues=True))
            with self.assertRaises(tf.errors.CancelledError):
                sess.run(queue.enqueue(1))

    def test_a_coordinator_hands_on_an_error(self):
        coordinator = tf.train.Coordinator()
        with coordinator.stop_on_exception():
            raise KeyError("in a thread")
        self.assertTrue(coordinator.should_stop())
        self.assertRaises(KeyError, coordinator.join)

    def test_a_closed_session_runs_nothing(self):
        sess = tf.Session()
        sess.close()
        with self.assertRaisesRegexp(RuntimeError, "closed Session"):
            sess.run(tf.constant(1))
