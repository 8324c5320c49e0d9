"""Tests whose own statements decide the mode. Each could stay green with a wrong rewrite."""
import numpy as np
import tensorflow as tf

import shelves


class BodiesTest(tf.test.TestCase):

    def test_dimension_in_a_library(self):
        self.assertEqual(3, shelves.width(tf.ones([2, 3])))

    def test_identity_in_a_library(self):
        self.assertFalse(shelves.is_same(tf.constant(1), tf.constant(1)))

    def test_op_as_a_key_in_a_library(self):
        self.assertEqual(-1, self.evaluate(shelves.sign(tf.constant(-3))))

    def test_comparison_as_a_key_in_a_library(self):
        self.assertEqual(5, self.evaluate(shelves.clip(tf.constant(9))))

    def test_key_assigned_in_a_library(self):
        self.assertEqual(2, self.evaluate(shelves.labelled(tf.constant(2))))

    def test_shape_error_in_a_library_that_validates(self):
        with self.assertRaisesRegexp(ValueError, "must be evenly divisible"):
            shelves.halves(tf.ones([3]))

    def test_draws_in_a_library(self):
        x = shelves.noise(4)
        with self.test_session() as sess:
            self.assertNotAllClose(sess.run(x), sess.run(x))

    def test_draws_in_a_method_that_a_library_calls(self):
        x = shelves.throw(shelves.Die()) + tf.constant(1.0)
        with self.test_session() as sess:
            self.assertNotAllClose(sess.run(x), sess.run(x))

    def test_error_in_a_nested_function(self):
        bad = tf.string_to_number("x")

        def read():
            return self.evaluate(bad)

        with self.assertRaises(tf.errors.InvalidArgumentError):
            read()

    def test_equal_seeds(self):
        a = tf.random_uniform([3], seed=1)
        b = tf.random_uniform([3], seed=1)
        with self.test_session() as sess:
            self.assertAllEqual(sess.run(a), sess.run(b))

    def test_draws_differ_between_runs(self):
        x = tf.random_normal([8], seed=2)
        self.assertNotAllClose(self.evaluate(x), self.evaluate(x))

    def test_stateful_property(self):
        counter = shelves.Counter()
        bump = counter.bump
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            sess.run(bump)
            self.assertEqual(2, sess.run(bump))

    def test_failing_op_is_never_run(self):
        good = tf.constant(1)
        bad = tf.gather([1, 2], 7)
        with self.test_session() as sess:
            self.assertEqual(1, sess.run(good))
        self.assertEqual(tf.int32, bad.dtype)

    def test_failing_op_in_the_branch_not_taken(self):
        bad = tf.string_to_number("x")
        with self.test_session() as sess:
            if len("ab") == 3:
                sess.run(bad)
            self.assertEqual(1, sess.run(tf.constant(1)))

    def test_shape_error_at_build(self):
        with self.assertRaises(ValueError):
            tf.matmul(tf.ones([2, 3]), tf.ones([2, 3]))

    def test_shape_depends_on_data(self):
        kept = tf.boolean_mask([1, 2, 3], [True, False, True])
        self.assertFalse(kept.shape.is_fully_defined())

    def test_unknown_dimension_by_name(self):
        values, _ = tf.unique([1, 1, 2])
        size = values.shape.as_list()[0]
        self.assertTrue(size is None)

    def test_tensor_has_no_truth(self):
        with self.assertRaises(TypeError):
            bool(tf.constant(True))

    def test_array_changes_after_the_build(self):
        data = np.zeros(2, np.float32)
        x = tf.placeholder(tf.float32)
        y = x + data
        data[0] = 5
        with self.test_session() as sess:
            self.assertAllEqual([1, 1], sess.run(y, {x: 1}))
            self.assertAllEqual([2, 2], sess.run(y, {x: 2}))

    def test_feed_changes_before_the_run(self):
        data = np.zeros(2, np.float32)
        x = tf.placeholder(tf.float32)
        y = x * 2
        data += 1
        with self.test_session() as sess:
            self.assertAllEqual([2, 2], sess.run(y, {x: data}))

    def test_name_is_bound_again(self):
        scale = 2
        x = tf.placeholder(tf.int32)
        y = x * scale
        with self.test_session() as sess:
            for scale in (3, 4):
                self.assertEqual(2 * scale, sess.run(y, {x: scale}))

    def test_tensor_name_is_bound_again(self):
        x = tf.placeholder(tf.int32)
        y = x + 1
        y = y * 2
        with self.test_session() as sess:
            self.assertEqual(4, sess.run(y, {x: 1}))
            self.assertEqual(6, sess.run(y, {x: 2}))

    def test_result_takes_the_name(self):
        x = tf.placeholder(tf.int32)
        y = x + 1
        with self.test_session() as sess:
            y = sess.run(y, {x: 1})
        self.assertEqual(2, y)

    def test_feed_is_an_earlier_result(self):
        x = tf.placeholder(tf.int32)
        y = x * 2
        value = 1
        with self.test_session() as sess:
            for _ in range(3):
                value = sess.run(y, {x: value})
        self.assertEqual(8, value)

    def test_ops_in_a_list(self):
        v = tf.Variable(0)
        steps = []
        for n in (1, 2):
            steps.append(tf.assign_add(v, n))
        with self.test_session() as sess:
            sess.run(v.initializer)
            sess.run(steps[1])
            self.assertEqual(2, sess.run(v))

    def test_ops_in_a_comprehension(self):
        v = tf.Variable(0)
        steps = [tf.assign_add(v, n) for n in (1, 2)]
        with self.test_session() as sess:
            sess.run(v.initializer)
            sess.run(steps[1])
            self.assertEqual(2, sess.run(v))

    def test_ops_in_a_dict(self):
        v = tf.Variable(0)
        ops = {"up": tf.assign_add(v, 1), "read": tf.constant(5)}
        with self.test_session() as sess:
            sess.run(v.initializer)
            self.assertEqual(5, sess.run(ops["read"]))
            self.assertEqual(0, sess.run(v))

    def test_ops_unpacked(self):
        v = tf.Variable(0)
        up, five = tf.assign_add(v, 1), tf.constant(5)
        with self.test_session() as sess:
            sess.run(v.initializer)
            self.assertEqual(5, sess.run(five))
            self.assertEqual(0, sess.run(v))

    def test_only_the_shape_of_an_assignment(self):
        v = tf.Variable([0, 0])
        up = tf.assign_add(v, [1, 1])
        with self.test_session() as sess:
            sess.run(v.initializer)
            self.assertAllEqual([0, 0], sess.run(tf.zeros(up.shape)))
            self.assertAllEqual([0, 0], sess.run(v))

    def test_control_dependency(self):
        v = tf.Variable(0)
        up = tf.assign_add(v, 1)
        with tf.control_dependencies([up]):
            one = tf.identity(tf.constant(1))
        with self.test_session() as sess:
            sess.run(v.initializer)
            sess.run(up)
            sess.run(one)
            self.assertEqual(2, sess.run(v))

    def test_check_is_a_control_dependency(self):
        x = tf.placeholder(tf.int32)
        with tf.control_dependencies([tf.assert_positive(x)]):
            y = tf.identity(x)
        with self.test_session() as sess:
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(y, {x: -1})

    def test_each_session_starts_over(self):
        item = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()
        with tf.Session() as sess:
            self.assertEqual(0, sess.run(item))
        with tf.Session() as sess:
            self.assertEqual(0, sess.run(item))

    def test_session_in_a_loop(self):
        item = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()
        for _ in range(2):
            with tf.Session() as sess:
                self.assertEqual(0, sess.run(item))

    def test_same_element_twice_in_a_run(self):
        item = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()
        with self.test_session() as sess:
            self.assertEqual([0, 0], sess.run([item, item]))
            self.assertEqual(1, sess.run(item))

    def test_variable_starts_from_another(self):
        a = tf.Variable(2)
        b = tf.Variable(a * 3)
        with self.test_session() as sess:
            sess.run(a.initializer)
            sess.run(tf.assign(a, 5))
            sess.run(b.initializer)
            self.assertEqual(15, sess.run(b))

    def test_alias_of_a_variable(self):
        v = tf.Variable(1)
        same = v
        doubled = same * 2
        with self.test_session() as sess:
            sess.run(v.initializer)
            sess.run(tf.assign(v, 4))
            self.assertEqual(8, sess.run(doubled))

    def test_variable_in_a_closure(self):
        v = tf.Variable(1)

        def doubled():
            return v * 2

        y = doubled()
        with self.test_session() as sess:
            sess.run(v.initializer)
            sess.run(tf.assign(v, 4))
            self.assertEqual(8, sess.run(y))

    def test_tensor_kept_on_self(self):
        v = tf.Variable(1)
        self.doubled = v * 2
        with self.test_session() as sess:
            sess.run(v.initializer)
            sess.run(tf.assign(v, 4))
            self.assertEqual(8, sess.run(self.doubled))

    def test_gradient_follows_a_variable(self):
        w = tf.Variable(3.0)
        loss = w * w
        slope = tf.gradients(loss, [w])[0]
        step = tf.assign_sub(w, 0.25 * slope)
        with self.test_session() as sess:
            sess.run(w.initializer)
            for _ in range(2):
                sess.run(step)
            self.assertEqual(0.75, sess.run(w))

    def test_second_derivative(self):
        x = tf.constant(2.0)
        y = x * x * x
        first = tf.gradients(y, x)[0]
        second = tf.gradients(first, x)[0]
        self.assertEqual(12.0, self.evaluate(second))

    def test_lookup(self):
        table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1]), -1)
        ids = table.lookup(tf.constant(["a", "b"]))
        with self.test_session() as sess:
            sess.run(tf.tables_initializer())
            self.assertAllEqual([1, -1], sess.run(ids))

    def test_unknown_shape_reaches_the_code(self):
        x = tf.placeholder(tf.float32, [None])
        y = x + (1.0 if x.shape.as_list()[0] is None else 2.0)
        with self.test_session() as sess:
            self.assertAllEqual([2.0], sess.run(y, {x: [1.0]}))

    def test_python_function_runs_each_time(self):
        calls = []
        out = tf.py_func(lambda: np.int64(calls.append(1) or len(calls)), [], tf.int64)
        self.assertEqual([1, 2], [self.evaluate(out), self.evaluate(out)])

    def test_string_feed(self):
        x = tf.placeholder(tf.string)
        with self.test_session() as sess:
            self.assertEqual(b"ab", sess.run(x + "b", {x: "a"}))

    def test_integers_fed_as_booleans(self):
        x = tf.placeholder(tf.bool)
        with self.test_session() as sess:
            self.assertAllEqual([False, True], sess.run(tf.logical_not(x), {x: [1, 0]}))

    def test_floats_fed_as_integers(self):
        x = tf.placeholder(tf.int32)
        labels = [1.0, -2.7]
        with self.test_session() as sess:
            self.assertAllEqual([2, -1], sess.run(x + 1, {x: labels}))

    def test_tensor_array_read_in_two_runs(self):
        array = tf.TensorArray(tf.float32, 2).write(0, 1.0).write(1, 2.0)
        with self.test_session() as sess:
            self.assertEqual(1, sess.run(array.read(0)))
            self.assertAllEqual([1, 2], sess.run(array.stack()))

    def test_constant_fills_its_shape(self):
        self.assertAllEqual([1, 2, 2], self.evaluate(tf.constant([1, 2], shape=[3])))

    def test_loop_until_the_end(self):
        item = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()
        seen = []
        with self.test_session() as sess:
            while True:
                try:
                    seen.append(sess.run(item))
                except tf.errors.OutOfRangeError:
                    break
        self.assertEqual([0, 1, 2], seen)


def test_outside_a_test_case():
    x = tf.placeholder(tf.int32)
    with tf.Graph().as_default(), tf.Session() as sess:
        low, high = sess.run([tf.reduce_min([1, 2]), tf.reduce_max([1, 2])])
        assert tf.add(1, 2).eval() == 3
    assert (low, high) == (1, 2)
