import tensorflow as tf

from _tf1_support import _tf1_graph_mode


class OnTheClassTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    @_tf1_graph_mode(keep=["control_flow_v2"])
    def test_op(self):  # stays
        self.assertEqual("Const", tf.compat.v1.get_default_graph().create_op("Const").type)


class ExceptionTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    @_tf1_graph_mode()
    def test_op(self):  # stays
        self.assertEqual("Const", tf.compat.v1.get_default_graph().create_op("Const").type)

    def test_python(self):  # stays
        self.assertEqual(3, 1 + 2)


class InSetUpTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    @_tf1_graph_mode()
    def test_op(self):  # stays
        self.assertEqual("Const", tf.compat.v1.get_default_graph().create_op("Const").type)


class ResetTest(tf.test.TestCase):
    def setUp(self):
        self.size = 2

    def test_ones(self):
        self.assertAllEqual([1, 1], tf.ones([self.size]))
