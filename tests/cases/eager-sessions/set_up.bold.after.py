import contextlib
import functools

import tensorflow as tf


class _tf1_graph_mode: ...


def _tf1_graph_mode_for(test, *patches, **options):
    """Stays in graph mode until `test` has been torn down."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    stack.enter_context(_tf1_graph_mode(*patches, lasting=False, **options))


def _tf1_graph_mode_from_set_up(*patches, **options):
    """Pins a test whose setUp builds ops, by setting it up again in the graph."""

    def decorate(test):
        @functools.wraps(test)
        def pinned(self, *args, **kwargs):
            self.tearDown()
            self.doCleanups()
            _tf1_graph_mode_for(self, *patches, **options)
            self.setUp()
            return test(self, *args, **kwargs)

        return pinned

    return decorate


class Checks:
    def test_value(self):
        self.assertEqual(self.expected, self.evaluate(self.total))

    @_tf1_graph_mode_from_set_up()
    def test_its_graph(self):  # stays
        with self.cached_session() as sess:
            self.assertIs(sess.graph, self.total.graph)
            self.assertEqual(self.expected, self.evaluate(self.total))


class SumTest(Checks, tf.test.TestCase):
    def setUp(self):
        super().setUp()
        self.total, self.expected = tf.add(1, 2), 3
        self.undone = []
        self.addCleanup(self.undone.append, True)

    @_tf1_graph_mode_from_set_up()
    def test_set_up_is_fresh(self):  # stays
        with self.cached_session() as sess:
            self.assertFalse(sess.graph.finalized or self.undone)
