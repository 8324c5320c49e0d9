"""Variable scopes, name scopes and collections."""

import tensorflow as tf


def scaled(x, name):
    with tf.variable_scope(name, reuse=tf.AUTO_REUSE):
        gain = tf.get_variable("gain", [], initializer=tf.constant_initializer(2.0))
    return x * gain


class ScopeTest(tf.test.TestCase):
    def testNestedNames(self):
        with tf.variable_scope("encoder"):
            with tf.variable_scope("layer_0"):
                bias = tf.get_variable("bias", [3], initializer=tf.ones_initializer())
        self.assertEqual("encoder/layer_0/bias", bias.op.name)
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            self.assertAllEqual([1, 1, 1], sess.run(bias))

    def testAutoReuseSharesOneVariable(self):
        out = scaled(scaled(tf.constant(1.5), "amp"), "amp")
        (gain,) = tf.trainable_variables()
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            self.assertEqual(6.0, sess.run(out))
            sess.run(tf.assign(gain, 4.0))
            self.assertEqual(24.0, sess.run(out))

    def testSecondDefinitionIsRefused(self):
        with tf.variable_scope("head") as scope:
            first = tf.get_variable("w", [2])
            with self.assertRaisesRegexp(ValueError, "already exists"):
                tf.get_variable("w", [2])
            scope.reuse_variables()
            self.assertIs(first, tf.get_variable("w"))

    def testRegularizerFillsACollection(self):
        with tf.variable_scope("decay", regularizer=tf.nn.l2_loss):
            tf.get_variable("a", initializer=[1.0, 2.0])
            tf.get_variable("b", initializer=[3.0])
        losses = tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)
        with self.test_session() as sess:
            tf.global_variables_initializer().run()
            self.assertEqual([2.5, 4.5], sess.run(losses))

    def testTemplate(self):
        def shifted(x):
            return x + tf.get_variable("shift", initializer=10.0)

        template = tf.make_template("shifted", shifted)
        results = [template(1.0), template(2.0)]
        self.assertEqual(1, len(tf.global_variables()))
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            self.assertEqual([11.0, 12.0], sess.run(results))

    def testNameScopeAndFetchByName(self):
        with tf.name_scope("geometry", values=[]):
            tf.multiply(6, 7, name="area")
        with self.test_session() as sess:
            self.assertEqual(42, sess.run("geometry/area:0"))


if __name__ == "__main__":
    tf.test.main()
