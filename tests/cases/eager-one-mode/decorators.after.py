import tensorflow as tf
from tensorflow.python.framework import test_util


class MethodsTest(tf.test.TestCase):
    # Both.
    def test_assigns_as_it_is_built(self):
        count = tf.Variable(1)
        self.evaluate(count.assign_add(2))
        self.assertEqual(3, self.evaluate(count))

    def test_in_a_session(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))


class WholeClassTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    @test_util.run_in_graph_and_eager_modes
    def test_left_alone(self):  # stays
        self.assertEqual(2, self.evaluate(tf.multiply(1, 2)))  # migrator: skip
