import numpy as np
import tensorflow as tf


def double(x):
    return tf.multiply(x, 2)


class FormsTest(tf.test.TestCase):
    def test_several_results(self):
        # Both come from one input.

        @tf.function(autograph=False)
        def compute():
            x = tf.constant([1, 2])  # The input.
            # Twice, and twice again.
            doubled = double(x)
            return doubled, double(doubled)

        doubled, double_2 = compute()
        self.assertAllEqual([2, 4], self.evaluate(doubled))
        self.assertAllEqual([4, 8], self.evaluate(double_2))

    def test_parts_in_a_loop(self):
        @tf.function(autograph=False)
        def compute_halves():
            return tf.split(double(tf.range(4)), 2)

        halves = compute_halves()
        traced_halves = compute_halves.get_concrete_function().structured_outputs
        for number, expected in enumerate([[0, 2], [4, 6]]):
            self.assertAllEqual(expected, self.evaluate(halves[number]))
        self.assertAllEqual([2], traced_halves[0].shape)

    def test_built_under_a_condition(self):
        for is_twice in (False, True):
            @tf.function(autograph=False)
            def compute_y():
                y = double(tf.constant(1))
                if is_twice:
                    y = double(y)
                return y

            self.assertEqual(4 if is_twice else 2, self.evaluate(compute_y()))

    def test_drawn_constant_is_handed_over(self):
        x = tf.constant(np.random.rand(2))

        @tf.function(autograph=False)
        def compute_double(x):
            return double(x)

        self.assertAllClose(2 * self.evaluate(x),
                            self.evaluate(compute_double(x)))

    def test_errors_while_building(self):
        @tf.function(autograph=False,
                     input_signature=[tf.TensorSpec([None, 2], tf.float32)])
        def build(x):
            with self.assertRaises(ValueError):
                tf.concat([x, tf.ones([1, 3])], 0)

        build.get_concrete_function()

        @tf.function(autograph=False)
        def compute_reshape():
            return tf.reshape(tf.ones([3]), [2])

        with self.assertRaises(ValueError):
            self.evaluate(compute_reshape())

    def test_name_of_an_op(self):
        @tf.function(autograph=False)
        def compute_total():
            total = tf.add(1, 2, name="total")
            self.assertEqual("total", total.op.name)
            return total

        self.assertEqual(3, self.evaluate(compute_total()))

    def test_dataset_of_unknown_length(self):
        @tf.function(autograph=False, input_signature=[tf.TensorSpec([None], tf.int32)])
        def make_dataset(values):
            return tf.data.Dataset.from_tensor_slices(values)

        for given in ([1], [2, 3]):
            iterator = iter(make_dataset(given))
            self.assertEqual(given[0], self.evaluate(next(iterator)))

    def test_step_and_loss_in_one_run(self):
        weight = tf.Variable(2.0)

        @tf.function(autograph=False)
        def compute():
            loss = tf.square(tf.identity(weight))
            tf.compat.v1.train.GradientDescentOptimizer(0.25).minimize(
                loss, var_list=[weight])
            return [None, loss]

        _, first = self.evaluate(compute())
        self.assertEqual([4.0, 1.0], [first, self.evaluate(weight)])
