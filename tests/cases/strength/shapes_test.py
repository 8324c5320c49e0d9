import numpy as np
import tensorflow as tf

import shapes
import shapes_case


class BranchTest(tf.test.TestCase):
    def test_one_run(self):
        capped = shapes.cap(tf.constant(7.0), tf.constant(5.0))
        with self.test_session():
            self.assertEqual(5.0, capped.eval())

    def test_no_session(self):
        self.assertEqual(5.0, self.evaluate(shapes.cap(tf.constant(7.0), 5.0)))

    def test_several_runs(self):
        top = tf.constant(5.0)
        low, high = shapes.cap(1.0 * top, top), shapes.cap(2.0 * top, top)
        with self.test_session() as sess:
            self.assertEqual(5.0, sess.run(low))
            self.assertEqual(5.0, sess.run(high))

    def test_name_is_taken_twice(self):
        x = 7.0
        x = shapes.cap(tf.constant(x), 5.0)
        with self.test_session():
            self.assertEqual(5.0, x.eval())

    def check(self, function, expected):
        with self.test_session():
            self.assertEqual(expected, function(tf.constant(7.0), 5.0).eval())

    def test_through_a_helper(self):
        self.check(shapes.cap, 5.0)

    def test_in_a_loop(self):
        for value in (1.0, 7.0):
            with self.test_session():
                self.assertEqual(min(value, 5.0), shapes.cap(tf.constant(value), 5.0).eval())

    def test_in_a_loop_over_tensors(self):
        values = [tf.constant(5.0), tf.constant(7.0)]
        with self.test_session() as sess:
            for value in values:
                self.assertEqual(5.0, sess.run(shapes.cap(value, 5.0)))

    def test_of_an_object(self):
        scale = shapes.Scale(2.0)
        doubled = scale(tf.constant(3.0))
        with self.test_session():
            self.assertEqual(6.0, doubled.eval())

    def test_through_an_object_that_is_passed(self):
        outputs = shapes.step(shapes.Limit(), 7.0)
        with self.test_session():
            self.assertEqual(5.0, outputs["value"].eval())

    def test_of_a_result_that_is_no_tensor(self):
        boxes = shapes.Boxes(tf.constant([[0.0, 1.0]])).shifted(1.0)
        self.assertEqual(1, boxes.count())
        with self.test_session():
            self.assertAllEqual([[1.0, 2.0]], boxes.corners.eval())

    def test_of_a_dataset(self):
        item = shapes.counts(tf.constant(2, tf.int64)).make_one_shot_iterator().get_next()
        with self.test_session() as sess:
            self.assertEqual([0, 1], [sess.run(item), sess.run(item)])

    def given(self, x):
        with self.test_session():
            return shapes.cap(x, 5.0).eval()

    def test_tensor_goes_to_a_helper(self):  # stays
        self.assertEqual(5.0, self.given(tf.constant(7.0)))


class HelperElsewhereTest(shapes_case.Case):
    def test_function_goes_to_another_file(self):
        self.assert_gives(shapes.halve, [-4.0], 2.0)

    def test_array_stays_an_array(self):
        self.assert_gives(shapes.flat, [[[1.0, 2.0]]], [1.0, 2.0])

    def test_another_file_makes_tensors(self):  # stays
        self.assert_gives_for_tensors(shapes.cap, [7.0, 5.0], 5.0)

    def test_another_file_reads_the_shape(self):  # stays
        self.assert_gives_with_its_shape(shapes.pair_up, [[1.0, 2.0]], [[1.0, 2.0]])


class FieldTest(tf.test.TestCase):
    def setUp(self):
        super().setUp()
        self.x = tf.constant(7.0)

    def test_constant_from_set_up(self):
        with self.test_session():
            self.assertEqual(5.0, shapes.cap(self.x, 5.0).eval())


class BuiltInSetUpTest(tf.test.TestCase):
    def setUp(self):
        super().setUp()
        self.capped = shapes.cap(tf.constant(7.0), 5.0)

    def test_built_in_set_up(self):  # stays
        with self.test_session():
            self.assertEqual(5.0, self.capped.eval())


class StaticShapeTest(tf.test.TestCase):
    def test_shape_equal(self):
        want = np.array([[1.0, 2.0], [3.0, 4.0]])
        with self.test_session():
            rows = shapes.pair_up(tf.constant([1.0, 2.0, 3.0, 4.0]))
            self.assertAllClose(want, rows.eval())
            self.assertShapeEqual(want, rows)

    def test_against_its_value(self):
        rows = shapes.pair_up(tf.ones([4]))
        with self.test_session():
            value = rows.eval()
        self.assertEqual(list(value.shape), rows.get_shape().as_list())

    def test_name(self):
        total = tf.add(1, 2, name="total")
        self.assertEqual("total:0", total.name)

    def test_never_run(self):
        self.assertAllEqual([2, 2], shapes.pair_up(tf.ones([4])).shape.as_list())

    def has_two_columns(self, tensor):
        self.assertEqual(2, tensor.shape.as_list()[1])

    def test_in_a_helper(self):
        rows = shapes.pair_up(tf.ones([4]))
        self.has_two_columns(rows)
        with self.test_session():
            self.assertEqual(4, rows.eval().size)

    def test_in_a_local_function(self):
        def rank(tensor):
            return tensor.shape.ndims

        self.assertEqual(2, rank(tf.reshape(tf.ones([4]), [-1, 2])))

    def has_shape(self, array, tensor):
        self.assertShapeEqual(array, tensor)

    def test_in_a_helper_that_waits_for_a_run(self):  # stays
        self.has_shape(np.ones([2, 2]), shapes.pair_up(tf.ones([4])))

    def test_of_an_op_of_tensorflow(self):
        rows = tf.reshape(tf.ones([4]), [-1, 2])
        self.assertEqual([2, 2], rows.shape.as_list())
        with self.test_session():
            self.assertEqual(4, rows.eval().size)

    def test_error_while_building(self):
        with self.assertRaises(ValueError):
            shapes.join(tf.ones([1, 2]), tf.ones([1, 3]))


class UnknownShapeTest(tf.test.TestCase):
    def test_fed(self):
        x = tf.placeholder(tf.float32, [None])
        with self.test_session() as sess:
            self.assertEqual(2, sess.run(shapes.rows(x), {x: [1, 2]}))

    def test_fed_to_tensorflow(self):
        x = tf.placeholder(tf.float32, [None])
        count = tf.size(x)
        with self.test_session() as sess:
            self.assertEqual(2, sess.run(count, {x: [1, 2]}))

    def test_never_fed(self):
        x = tf.placeholder(tf.float32, [None])
        self.assertEqual([None, 2], shapes.pair_up(x).shape.as_list())


class GradientTest(tf.test.TestCase):
    def test_checker(self):
        start = np.array([0.5, 1.0])
        with self.test_session():
            x = tf.constant(start)
            y = shapes.outer(x)
            error = tf.test.compute_gradient_error(x, [2], y, [2, 2], x_init_value=start)
        self.assertLess(error, 1e-4)

    def test_gradients(self):
        x = tf.constant(2.0)
        (slope,) = tf.gradients(x * x, x)
        with self.test_session():
            self.assertEqual(4.0, slope.eval())

    def test_minimize(self):
        weight = tf.Variable(2.0)
        step = tf.train.GradientDescentOptimizer(0.125).minimize(shapes.cube(weight))
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            sess.run(step)
            self.assertEqual(0.5, sess.run(weight))


class OtherTest(tf.test.TestCase):
    def test_metric(self):  # stays
        mean, update = tf.metrics.mean([1.0, 3.0])
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            sess.run(update)
            self.assertEqual(2.0, sess.run(mean))

    def test_two_seeds_differ(self):
        first, second = tf.random_uniform([4], seed=1), tf.random_uniform([4], seed=2)
        with self.test_session():
            self.assertNotEqual(list(first.eval()), list(second.eval()))

    def draw(self, seed):
        with self.test_session(graph=tf.Graph()):
            return list(shapes.noise(seed=seed).eval())

    def test_one_seed_repeats(self):  # stays
        self.assertEqual(self.draw(1), self.draw(1))

    def test_control_dependency(self):  # stays
        x = tf.placeholder(tf.float32, [])
        checked = shapes.positive(x)
        with self.test_session() as sess, self.assertRaises(tf.errors.InvalidArgumentError):
            sess.run(checked, {x: -1.0})

    def test_forced_where_there_is_a_gpu(self):
        with self.test_session(force_gpu=tf.test.is_gpu_available()):
            self.assertEqual(3.0, tf.add(1.0, 2.0).eval())
