import contextlib

import tensorflow as tf


class _tf1_graph_mode: ...


def _tf1_graph_mode_for(test, *patches, **options):
    """Stays in graph mode until `test` has been torn down."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    stack.enter_context(_tf1_graph_mode(*patches, lasting=False, **options))



def configure():
    tf.disable_eager_execution()


class EarlyTest(tf.test.TestCase):
    def setUp(self):
        _tf1_graph_mode_for(self)
        self.x = tf.placeholder(tf.int32)
        super().setUp()

    def test_x(self):
        self.assertIsNotNone(self.x)


class BaseTest(tf.test.TestCase):
    def setUp(self):
        """Without a call of the base's."""
        _tf1_graph_mode_for(self)
        self.x = tf.placeholder(tf.int32)

    def test_x(self):
        self.assertIsNotNone(self.x)


class HeirTest(BaseTest):
    def test_again(self):
        self.assertIsNotNone(self.x)


class OneLineTest(tf.test.TestCase):
    @_tf1_graph_mode()
    async def test_awaited(self): tf.placeholder(tf.int32)


class TornDownTest(tf.test.TestCase):
    def setUp(self):
        super().setUp()
        _tf1_graph_mode_for(self)

    # Leaves a variable behind.
    def tearDown(self):
        tf.get_variable("v", [])

    def test_nothing(self):
        pass
