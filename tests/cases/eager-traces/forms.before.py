import numpy as np
import tensorflow as tf


def double(x):
    return tf.multiply(x, 2)


class FormsTest(tf.test.TestCase):
    def test_several_results(self):
        # Both come from one input.
        x = tf.constant([1, 2])  # The input.

        # Twice, and twice again.
        doubled = double(x)
        with self.test_session() as sess:
            self.assertAllEqual([2, 4], sess.run(doubled))
            self.assertAllEqual([4, 8], double(doubled).eval())

    def test_parts_in_a_loop(self):
        halves = tf.split(double(tf.range(4)), 2)
        with self.test_session():
            for number, expected in enumerate([[0, 2], [4, 6]]):
                self.assertAllEqual(expected, halves[number].eval())
        self.assertAllEqual([2], halves[0].shape)

    def test_built_under_a_condition(self):
        for is_twice in (False, True):
            y = double(tf.constant(1))
            if is_twice:
                with self.test_session():
                    y = double(y)
            with self.test_session():
                self.assertEqual(4 if is_twice else 2, y.eval())

    def test_drawn_constant_is_handed_over(self):
        x = tf.constant(np.random.rand(2))
        with self.test_session():
            self.assertAllClose(2 * x.eval(), double(x).eval())

    def test_errors_while_building(self):
        x = tf.placeholder(tf.float32, [None, 2])
        with self.assertRaises(ValueError):
            joined = tf.concat([x, tf.ones([1, 3])], 0)
        with self.test_session(), self.assertRaises(ValueError):
            tf.reshape(tf.ones([3]), [2]).eval()

    def test_name_of_an_op(self):
        total = tf.add(1, 2, name="total")
        self.assertEqual("total", total.op.name)
        with self.test_session():
            self.assertEqual(3, total.eval())

    def test_dataset_of_unknown_length(self):
        values = tf.placeholder(tf.int32, [None])
        iterator = tf.data.Dataset.from_tensor_slices(values).make_initializable_iterator()
        item = iterator.get_next()
        with self.test_session() as sess:
            for given in ([1], [2, 3]):
                sess.run(iterator.initializer, {values: given})
                self.assertEqual(given[0], sess.run(item))

    def test_step_and_loss_in_one_run(self):
        weight = tf.Variable(2.0)
        loss = tf.square(tf.identity(weight))
        train = tf.train.GradientDescentOptimizer(0.25).minimize(loss)
        with self.test_session() as sess:
            sess.run(weight.initializer)
            _, first = sess.run([train, loss])
            self.assertEqual([4.0, 1.0], [first, sess.run(weight)])
