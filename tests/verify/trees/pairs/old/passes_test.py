import tensorflow.compat.v1 as tf
from tensorflow.python.framework import test_util


class BothModes(tf.test.TestCase):
    @test_util.run_in_graph_and_eager_modes
    def test_a_check_of_the_graph_pass_alone_goes(self):
        doubled = tf.ones([2]) * 2
        if not tf.executing_eagerly():
            self.assertEqual(doubled.op.type, "Mul")
        self.assertAllEqual(self.evaluate(doubled), [2, 2])

    @test_util.run_in_graph_and_eager_modes
    def test_the_graph_pass_checked_other_values(self):
        size = 2 if tf.executing_eagerly() else 3
        self.assertEqual(self.evaluate(tf.size(tf.ones([size]))), size)

    @test_util.run_in_graph_and_eager_modes
    def test_the_eager_pass_changes_with_the_decorator(self):
        self.assertGreater(self.evaluate(tf.constant(2) * 2), 0)

    @test_util.run_in_graph_and_eager_modes
    def test_the_eager_pass_leaves_another_variable(self):
        weight = tf.Variable(1.0, use_resource=True)
        self.evaluate(tf.global_variables_initializer())
        self.assertEqual(self.evaluate(weight), 1.0)
        self.evaluate(tf.group(weight.assign_add(2.0)))
