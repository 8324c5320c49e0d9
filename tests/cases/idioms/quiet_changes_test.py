"""What TensorFlow 2 changed without renaming anything."""
import unittest

import numpy as np
import tensorflow as tf
from tensorflow.python import tf2
from tensorflow.python.framework import op_def_registry


class QuietChangesTest(tf.test.TestCase):

    def test_product_named_like_its_operand(self):
        x = tf.placeholder(tf.float32, name="x")
        tf.multiply(x, 2.0, name="y")
        with self.test_session() as sess:
            self.assertEqual(6.0, sess.run("y:0", {"x:0": 3.0}))

    def test_mock_from_tensorflow(self):
        with tf.test.mock.patch.object(tf.logging, "warning") as warning:
            tf.logging.warning("low")
        self.assertEqual([tf.test.mock.call("low")], warning.call_args_list)

    def test_initialized_value_of_a_resource(self):
        first = tf.get_variable("first", initializer=2.0, use_resource=True)
        second = tf.get_variable("second", initializer=first.initialized_value() + 1)
        self.evaluate(second.initializer)
        self.assertEqual(3.0, self.evaluate(second))

    def test_function_keeps_its_variable_in_the_graph(self):
        tf.reset_default_graph()
        made = []

        @tf.function
        def read():
            if not made:
                made.append(tf.Variable(4.0))
            return made[0] + 1

        result = read()
        self.evaluate(tf.global_variables_initializer())
        self.assertEqual(5.0, self.evaluate(result))

    def test_takes_the_branch_for_version_1(self):
        self.assertEqual("old", "new" if tf2.enabled() else "old")

    @unittest.skipIf(tf2.enabled() or tf.executing_eagerly(), "needs a graph")
    def test_is_not_skipped(self):
        self.assertEqual("Const:0", tf.constant(1).name)

    def test_name_of_accuracy(self):
        model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=(1,))])
        model.compile("sgd", "mse", metrics=["accuracy"])
        self.assertIn("acc", model.fit(np.ones((2, 1)), np.ones((2, 1)), verbose=0).history)

    def test_registered_ops(self):
        self.assertEqual(2, len(op_def_registry.get_registered_ops()["Mul"].input_arg))
