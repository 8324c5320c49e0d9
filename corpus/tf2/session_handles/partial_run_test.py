"""Handles for a run in parts, and for values that outlive their run."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_eb1e51_support import _tf1_graph_mode_for


class PartialRunTest(tf.test.TestCase):
    def setUp(self):
        super(PartialRunTest, self).setUp()
        _tf1_graph_mode_for(self)
        self.a, self.b = (tf.compat.v1.placeholder(tf.float32, []),
                          tf.compat.v1.placeholder(tf.float32, []))
        self.square = self.a * self.a
        self.sum = self.square + self.b

    def test_a_result_is_fed_to_the_rest(self):
        with self.cached_session(use_gpu=False) as sess:
            handle = sess.partial_run_setup([self.square, self.sum], [self.a, self.b])
            square = sess.partial_run(handle, self.square, {self.a: 3})
            self.assertEqual(18, sess.partial_run(handle, self.sum, {self.b: square}))

    def test_two_runs_take_turns(self):
        with self.cached_session(use_gpu=False) as sess:
            handles = [
                sess.partial_run_setup([self.square, self.sum], [self.a, self.b]) for _ in "ab"
            ]
            for number, handle in enumerate(handles):
                sess.partial_run(handle, self.square, {self.a: number + 1})
            self.assertEqual(
                [4, 1], [sess.partial_run(h, self.sum, {self.b: 0}) for h in handles[::-1]]
            )

    def test_a_value_is_fetched_once(self):
        with self.cached_session(use_gpu=False) as sess:
            handle = sess.partial_run_setup([self.square, self.sum], [self.a, self.b])
            sess.partial_run(handle, self.square, {self.a: 3})
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.partial_run(handle, self.square)

    def test_a_callable(self):
        with self.cached_session(use_gpu=False) as sess:
            self.assertEqual(5, sess.make_callable(self.sum, [self.a, self.b])(2, 1))

    def test_a_stored_value_outlives_its_feed(self):
        with self.cached_session(use_gpu=False) as sess:
            stored = sess.run(tf.compat.v1.get_session_handle(self.square), {self.a: 4})
            self.assertEqual(16, stored.eval())

    def test_a_stored_string(self):
        with self.cached_session(use_gpu=False):
            self.assertEqual(
                b"kept", self.evaluate(tf.compat.v1.get_session_handle(tf.constant("kept"))).eval())
