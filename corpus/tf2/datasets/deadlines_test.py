"""Runs that wait, and what ends the wait."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_931304_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class DeadlinesTest(tf.test.TestCase):
    def test_a_deadline_for_one_run(self):
        waiting = tf.queue.FIFOQueue(1, tf.int32).dequeue()
        with self.cached_session(use_gpu=False) as sess, self.assertRaises(
                tf.errors.DeadlineExceededError):
            sess.run(waiting, options=tf.compat.v1.RunOptions(timeout_in_ms=20))

    def test_a_deadline_for_the_session(self):
        waiting = tf.queue.FIFOQueue(1, tf.int32).dequeue()
        with tf.compat.v1.Session(
                config=tf.compat.v1.ConfigProto(operation_timeout_in_ms=20)) as sess:
            self.assertRaises(tf.errors.DeadlineExceededError, sess.run, waiting)

    def test_a_closed_queue_takes_no_more(self):
        queue = tf.queue.FIFOQueue(1, tf.int32)
        with self.cached_session(use_gpu=False):
            self.evaluate(queue.close(cancel_pending_enqueues=True))
            with self.assertRaises(tf.errors.CancelledError):
                self.evaluate(queue.enqueue(1))

    def test_a_coordinator_hands_on_an_error(self):
        coordinator = tf.train.Coordinator()
        with coordinator.stop_on_exception():
            raise KeyError("in a thread")
        self.assertTrue(coordinator.should_stop())
        self.assertRaises(KeyError, coordinator.join)

    def test_a_closed_session_runs_nothing(self):
        sess = tf.compat.v1.Session()
        sess.close()
        with self.assertRaisesRegex(RuntimeError, "closed Session"):
            sess.run(tf.constant(1))
