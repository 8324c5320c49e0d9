"""Variable scopes, name scopes and collections."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_99a89e_support import _tf1_graph_mode_class


def scaled(x, name):
    with tf.compat.v1.variable_scope(name, reuse=tf.compat.v1.AUTO_REUSE):
        gain = tf.compat.v1.get_variable(
            "gain", [], initializer=tf.compat.v1.constant_initializer(2.0))
    return x * gain


@_tf1_graph_mode_class()
class ScopeTest(tf.test.TestCase):
    def testNestedNames(self):
        with tf.compat.v1.variable_scope("encoder"):
            with tf.compat.v1.variable_scope("layer_0"):
                bias = tf.compat.v1.get_variable(
                    "bias", [3], initializer=tf.compat.v1.ones_initializer())
        self.assertEqual("encoder/layer_0/bias", bias.op.name)
        with self.cached_session():
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.assertAllEqual([1, 1, 1], self.evaluate(bias))

    def testAutoReuseSharesOneVariable(self):
        out = scaled(scaled(tf.constant(1.5), "amp"), "amp")
        (gain,) = tf.compat.v1.trainable_variables()
        with self.cached_session(use_gpu=False):
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.assertEqual(6.0, self.evaluate(out))
            self.evaluate(tf.compat.v1.assign(gain, 4.0))
            self.assertEqual(24.0, self.evaluate(out))

    def testSecondDefinitionIsRefused(self):
        with tf.compat.v1.variable_scope("head") as scope:
            first = tf.compat.v1.get_variable("w", [2])
            with self.assertRaisesRegex(ValueError, "already exists"):
                tf.compat.v1.get_variable("w", [2])
            scope.reuse_variables()
            self.assertIs(first, tf.compat.v1.get_variable("w"))

    def testRegularizerFillsACollection(self):
        with tf.compat.v1.variable_scope("decay", regularizer=tf.nn.l2_loss):
            tf.compat.v1.get_variable("a", initializer=[1.0, 2.0])
            tf.compat.v1.get_variable("b", initializer=[3.0])
        losses = tf.compat.v1.get_collection(
            tf.compat.v1.GraphKeys.REGULARIZATION_LOSSES)
        with self.cached_session():
            tf.compat.v1.global_variables_initializer().run()
            self.assertEqual([2.5, 4.5], self.evaluate(losses))

    def testTemplate(self):
        def shifted(x):
            return x + tf.compat.v1.get_variable("shift", initializer=10.0)

        template = tf.compat.v1.make_template("shifted", shifted)
        results = [template(1.0), template(2.0)]
        self.assertEqual(1, len(tf.compat.v1.global_variables()))
        with self.cached_session():
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.assertEqual([11.0, 12.0], self.evaluate(results))

    def testNameScopeAndFetchByName(self):
        with tf.compat.v1.name_scope("geometry", values=[]):
            tf.multiply(6, 7, name="area")
        with self.cached_session():
            self.assertEqual(42, self.evaluate("geometry/area:0"))


if __name__ == "__main__":
    tf.test.main()
