import tensorflow as tf
from tensorflow.python.framework import test_util


class OptionsTest(tf.test.TestCase):
    @test_util.run_in_graph_and_eager_modes(use_gpu=False)
    def test_on_the_cpu(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    @test_util.run_in_graph_and_eager_modes(assert_no_eager_garbage=True)
    def test_counts_garbage(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))
