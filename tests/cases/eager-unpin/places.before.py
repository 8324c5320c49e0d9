import tensorflow as tf

from _tf1_support import _tf1_graph_mode, _tf1_graph_mode_class, _tf1_graph_mode_for


@_tf1_graph_mode_class(keep=["control_flow_v2"])
class OnTheClassTest(tf.test.TestCase):
    def test_sum(self):
        with self.cached_session(use_gpu=False):
            self.assertEqual(3, tf.add(1, 2).eval())

    def test_op(self):  # stays
        self.assertEqual("Const", tf.compat.v1.get_default_graph().create_op("Const").type)


@_tf1_graph_mode_class(except_for=["test_python"])
class ExceptionTest(tf.test.TestCase):
    def test_sum(self):
        with self.cached_session(use_gpu=False):
            self.assertEqual(3, tf.add(1, 2).eval())

    def test_op(self):  # stays
        self.assertEqual("Const", tf.compat.v1.get_default_graph().create_op("Const").type)

    def test_python(self):  # stays
        self.assertEqual(3, 1 + 2)


class InSetUpTest(tf.test.TestCase):
    def setUp(self):
        super().setUp()
        _tf1_graph_mode_for(self)

    def test_sum(self):
        with self.cached_session():
            self.assertEqual(3, tf.add(1, 2).eval())

    def test_op(self):  # stays
        self.assertEqual("Const", tf.compat.v1.get_default_graph().create_op("Const").type)


class ResetTest(tf.test.TestCase):
    def setUp(self):
        _tf1_graph_mode_for(self)
        tf.compat.v1.reset_default_graph()
        self.size = 2

    def test_ones(self):
        self.assertAllEqual([1, 1], tf.ones([self.size]))
