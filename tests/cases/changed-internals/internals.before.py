import tensorflow as tf
from tensorflow.python.eager import function
from tensorflow.python.framework import test_util


class InternalsTest(tf.test.TestCase):
    @test_util.assert_no_new_pyobjects_executing_eagerly
    def test_leaks(self):  # finding
        tf.constant(1)

    def test_defun(self):
        @function.defun
        def make():
            return tf.Variable(0.0)  # finding

        tf.make_template("t", make, create_graph_function_=True)()  # finding

    def test_old_op(self):
        with tf.compat.forward_compatibility_horizon(2018, 8, 1):  # finding
            tf.strings.regex_full_match("a", "a")

    def test_summary(self):
        self.assertProtoEquals("value { simple_value: 0.5 }", self.half)
        self.assertProtoEquals("value { simple_value: 0.33333333 }", self.third)  # finding

    def test_placement(self):
        self.assertEqual(self.weight.device, self.weight.value().device)  # finding
        self.assertEqual(self.weight.device, self.weight.read_value().device)


def saved(saver):
    settings = tf.contrib.training.HParams(rate=0.1)
    yield saver.to_proto()
    yield settings.to_proto()  # finding
    yield tf.contrib.training.HParams.from_proto(None)  # finding
