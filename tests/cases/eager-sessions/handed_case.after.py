import contextlib

import tensorflow as tf


class _tf1_graph_mode: ...


def total(case, values):
    return case.evaluate(tf.reduce_sum(values))


def product(maybe_case, values):
    with maybe_case.test_session():
        return tf.reduce_prod(values).eval()


class HandedTest(tf.test.TestCase):
    def test_every_caller_hands_itself_over(self):
        self.assertEqual(3, total(self, [1, 2]))

    @_tf1_graph_mode()
    def test_the_case_is_not_in_sight(self):  # stays
        self.assertEqual(2, product([self][0], [1, 2]))
