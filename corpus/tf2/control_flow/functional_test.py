"""Branches, loops and Python inside a graph, under their public names."""

import os
import sys

import numpy as np
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_12c42a_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class FunctionalTest(tf.test.TestCase):
    def test_a_branch_on_what_is_fed(self):
        x = tf.compat.v1.placeholder(tf.float32, [])
        folded = tf.cond(x < 0, lambda: -x, lambda: 2 * x)
        with self.cached_session() as sess:
            self.assertEqual([3, 6], [sess.run(folded, {x: each}) for each in (-3, 3)])

    def test_cases_in_a_dictionary(self):
        x = tf.constant(-2)
        sign = tf.compat.v1.case([(x < 0, lambda: -1), (x > 0, lambda: 1)], lambda: 0,
                                 exclusive=True)
        with self.cached_session():
            self.assertEqual(-1, sign.eval())

    def test_doubling_until_a_limit(self):
        steps, _ = tf.while_loop(lambda n, x: x < 100, lambda n, x: (n + 1, 2 * x), [0, 1])
        with self.cached_session():
            self.assertEqual(7, steps.eval())

    def test_a_map_to_another_type(self):
        signs = tf.map_fn(lambda x: x > 0, tf.constant([1.0, -1.0]), dtype=tf.bool)
        with self.cached_session():
            self.assertAllEqual([True, False], signs.eval())

    def test_python_gets_arrays(self):
        median = tf.compat.v1.py_func(np.median, [tf.constant([1.0, 9.0, 2.0], tf.float64)],
                                      tf.float64)
        with self.cached_session():
            self.assertEqual(2, median.eval())

    def test_a_dependency_runs_first(self):
        count = tf.compat.v1.Variable(0)
        with tf.control_dependencies([tf.compat.v1.assign_add(count, 1)]):
            seen = count.read_value()
        with self.cached_session(use_gpu=False):
            self.evaluate(count.initializer)
            self.assertEqual([1, 2], [self.evaluate(seen) for _ in range(2)])

    def test_sparse_cells_are_put_in_order(self):
        ordered = tf.sparse.reorder(tf.SparseTensor([[1, 0], [0, 1]], [5, 6], [2, 2]))
        with self.cached_session():
            self.assertAllEqual([6, 5], ordered.values.eval())
