import tensorflow as tf
from tensorflow.python.framework import test_util


class ArmsTest(tf.test.TestCase):
    @test_util.run_in_graph_and_eager_modes
    def test_only_in_a_graph(self):
        if not tf.executing_eagerly():
            self.assertEqual("Add", tf.add(1, 2).op.type)

    def test_in_a_chain(self):
        if self.id() is None:
            return
        elif not tf.executing_eagerly():
            self.assertIsNone(tf.placeholder(tf.int32, [None]).shape.as_list()[0])
