import tensorflow as tf

from _tf1_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class GraphTest(tf.test.TestCase):
    def test_op(self):
        self.assertEqual("Const", tf.constant(1).op.type)
