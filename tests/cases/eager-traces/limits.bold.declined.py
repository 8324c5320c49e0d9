import tensorflow as tf

import shapes


class LimitsTest(tf.test.TestCase):
    def test_carried_from_round_to_round(self):
        y = tf.constant(1)
        with self.test_session():
            for expected in (2, 4):
                y = shapes.double(y)
                self.assertEqual(expected, y.eval())

    def test_input_changes_before_the_run(self):
        values = [1]
        y = shapes.double(values)
        values.append(2)
        with self.test_session():
            self.assertAllEqual([2], y.eval())

    def test_object_is_looked_at_before_the_run(self):
        log = shapes.Log()
        y = log.note(tf.constant(1))
        self.assertNotIn(None, log.seen)
        with self.test_session():
            self.assertEqual(1, y.eval())

    def test_error_from_building_would_be_expected(self):
        y = shapes.double(tf.constant(1))
        with self.test_session() as sess, self.assertRaises(TypeError):
            sess.run([y, None])

    def test_a_check_would_run_even_if_it_were_not_returned(self):
        x = tf.placeholder(tf.float32, [None])
        check = shapes.check_pair(x)
        with self.test_session() as sess, self.assertRaises(tf.errors.InvalidArgumentError):
            sess.run(check, {x: [-1.0]})

    def test_shape_of_a_loop_variable(self):
        with self.test_session():
            for half in tf.split(tf.range(4), 2):
                self.assertEqual([2], half.shape.as_list())
                self.assertEqual(2, half.eval().size)

    def test_run_in_a_local_function(self):
        def doubled(value):
            return shapes.double(tf.constant(value)).eval()

        with self.test_session():
            self.assertEqual(2, doubled(1))
