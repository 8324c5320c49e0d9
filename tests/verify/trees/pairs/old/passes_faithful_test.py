import tensorflow.compat.v1 as tf
from tensorflow.python.framework import test_util


class BothModes(tf.test.TestCase):
    @test_util.run_in_graph_and_eager_modes
    def test_both_modes_become_one(self):
        for size in (1, 2):
            self.assertAllEqual(self.evaluate(tf.ones([size]) * 2), [2] * size)

    @test_util.run_in_graph_and_eager_modes
    def test_both_modes_change_a_variable(self):
        weight = tf.Variable(1.0, use_resource=True)
        self.evaluate(tf.global_variables_initializer())
        self.evaluate(weight.assign_add(tf.random.uniform([])))
        self.assertGreater(self.evaluate(weight), 1.0)

    @test_util.run_in_graph_and_eager_modes
    def test_both_modes_raise_in_their_own_way(self):
        with self.assertRaises((ValueError, tf.errors.InvalidArgumentError)):
            self.evaluate(tf.ones([2]) + tf.ones([3]))
