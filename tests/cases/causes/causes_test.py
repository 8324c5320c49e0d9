"""Each test is named after the cause that keeps it in a graph, before any `__`.

Under `--eager`, unless its class is `DefaultLevel`.
"""
import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.framework import function

import elsewhere
import library

ONES = tf.ones([2])


def double(x):
    return x * 2


class DefaultLevel(tf.test.TestCase):

    def test_control_flow(self):
        self.assertAllEqual(1, tf.cond(tf.constant(True), lambda: tf.ones([]), lambda: tf.zeros([])))

    def test_gradient(self):
        x = tf.constant(1.0)
        self.assertAllEqual([2], tf.gradients(x * x, x))

    def test_assertion_op(self):
        self.evaluate(tf.assert_equal(1, 1))

    def test_expected_error(self):
        with self.assertRaises(tf.errors.InvalidArgumentError):
            self.evaluate(tf.string_to_number("x"))

    def test_session__opened_outside_a_block(self):
        session = self.cached_session()
        self.assertAllEqual([1], tf.ones([1]))

    def test_session__with_a_config(self):
        with self.cached_session(config=None):
            self.assertAllEqual([1], tf.ones([1]))

    def test_compares_tensors__in_a_list(self):
        first, second = tf.constant(1), tf.constant(1)
        self.assertAllEqual(first, second)
        self.assertTrue(first not in [second])

    def test_random__in_a_static_method(self):
        self.assertAllEqual([1], tf.shape(library.Scaler.noise()))

    def test_unknown_code__by_import(self):
        self.assertAllEqual(1, library.load("x"))

    def test_session__in_a_library(self):
        self.assertEqual(1, library.run(tf.constant(1)))

    def test_optimizer(self):
        self.assertEqual("Adam", tf.train.AdamOptimizer().get_name())

    def test_asks_for_mode(self):
        self.assertAllEqual(1, 2 if tf.executing_eagerly() else 1)

    def test_queue(self):
        self.assertAllEqual(0, tf.FIFOQueue(1, tf.int32).size())

    def test_variable_scope(self):
        self.assertEqual([1], library.weights().shape)

    def test_variable(self):
        self.assertEqual([], library.counter().shape)

    def test_saver(self):
        self.assertIsNotNone(tf.train.Saver(allow_empty=True))

    def test_summary(self):
        self.assertTrue(self.evaluate(tf.summary.scalar("one", 1)))

    def test_graph_function(self):
        self.assertIsNotNone(function.Defun(tf.int32)(abs))

    def test_table(self):
        self.assertIsNotNone(library.table())

    def test_tensor_internals(self):
        self.assertEqual("Const", tf.constant(1).op.type)

    def test_py_func(self):
        self.assertAllEqual(1, library.through_python(tf.constant(1)))

    def test_graph_op(self):
        self.assertAllLess(0, tf.timestamp())

    def test_unknown_code(self):
        self.assertAllEqual(1, elsewhere.compute(tf.constant(1)))

    def test_device(self):
        with tf.device("/gpu:0"):
            self.assertAllEqual(1, tf.constant(1))

    def test_seed(self):
        tf.set_random_seed(1)
        self.assertAllLess(tf.random_uniform([]), 1)

    def test_random(self):
        draw = tf.random_uniform
        self.assertAllLess(draw([]), 1)

    def test_project_code(self):
        self.assertAllEqual(2, double(tf.constant(1)))


class Bodies(tf.test.TestCase):

    def test_not_equivalent(self):
        with self.test_session():
            self.assertEqual(1, tf.constant(1).eval())

    def test_skip_comment(self):
        with self.test_session():
            self.assertEqual(1, tf.constant(1).eval())  # migrator: skip

    def test_shared_test(self):
        with self.test_session():
            self.assertEqual(1, tf.constant(1).eval())

    def again(self):
        self.test_shared_test()

    def test_import_time_tensor(self):
        self.assertAllEqual([1, 1], ONES)

    def test_placeholder(self):
        inputs = [tf.placeholder(tf.int32)]
        self.assertEqual(1, len(inputs))

    def test_initializer(self):
        count = tf.Variable(1)
        with self.test_session() as sess:
            result = sess.run(count.initializer)
            self.assertIsNone(result)

    def test_iterator(self):
        iterators = [tf.data.Dataset.range(1).make_initializable_iterator()]
        self.assertEqual(1, len(iterators))

    def test_gradient_checker(self):
        x = tf.constant([1.0])
        with self.test_session():
            self.assertLess(tf.test.compute_gradient_error(x, [1], x * x, [1], delta=0.1), 1)

    def test_training_op(self):
        self.evaluate(tf.train.GradientDescentOptimizer(1).minimize(library.counter()))

    def both(self, x):
        with tf.Session() as sess:
            return sess.run(x)

    def test_shared_code(self):
        self.assertEqual(1, self.both(tf.constant(1)))

    def test_not_plain__and_a_helper(self):
        self.assertEqual(1, self.both(tf.constant(1).op.outputs[0]))

    def test_stale_evidence(self):
        self.assertAllEqual(1, elsewhere.compute(tf.constant(1)))

    def test_explicit_graph(self):
        self.assertEqual([], tf.get_default_graph().get_operations())

    def test_collection(self):
        self.assertEqual([], tf.get_collection("losses"))

    def test_untraceable(self):
        self.assertEqual(1, self.weighted(tf.ones([])))

    def weighted(self, x):
        return self.evaluate(library.weighted(x, 1))

    def test_replaced_subject(self):
        x = tf.placeholder(tf.int32, [])
        with self.test_session():
            self.assertEqual(1, tf.identity(x).eval({x: 1}))

    def test_shared_seed(self):
        with self.test_session():
            for _ in range(2):
                noise = library.weighted(tf.random_uniform([]), 1)
                self.assertLess(noise.eval(), 1)

    def test_control_dependency(self):
        with self.test_session(), self.assertRaises(tf.errors.InvalidArgumentError):
            library.checked(tf.constant(-1) * 1).eval()

    def test_left_unused(self):
        count = tf.Variable(0)
        tf.assign(count, 1)
        with self.test_session():
            self.assertEqual(3, tf.add(1, 2).eval())

    def test_metric(self):
        self.assertEqual(2, len(tf.metrics.mean([1])))

    def test_static_shape(self):
        self.assertTrue(tf.ones([2]).shape.is_fully_defined())

    def test_project_code__in_a_library(self):
        self.assertAllEqual(2, library.weighted(tf.constant(2), tf.constant(1)))

    def test_not_plain(self):
        self.assertAllEqual([1, 2, 2], tf.constant([1, 2], shape=[3]))

    def test_unrun_op(self):
        bad = tf.string_to_number("x")
        self.assertAllEqual(0, tf.rank(bad))

    def test_one_line_block(self):
        with self.test_session(): self.assertEqual(1, tf.constant(1).eval())

    def test_emptied_block(self):
        count = tf.Variable(1)
        with self.test_session() as sess:
            if count is not None:
                sess.run(tf.local_variables_initializer())

    def test_session_options(self):
        with self.test_session(config=None):
            self.assertEqual(1, tf.constant(1).eval())

    def test_session__kept(self):
        with self.test_session() as sess:
            self.assertIsNotNone(sess)

    def test_feed__not_written_out(self):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            self.assertEqual(1, sess.run(x, dict(zip([x], [1]))))

    def test_feed__of_a_tensor(self):
        x = tf.constant(1)
        with self.test_session() as sess:
            self.assertEqual(4, sess.run(x * 2, {x: 2}))

    def test_feed__missing(self):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(x * 2)

    def test_state_options(self):
        count = tf.Variable(1)
        self.evaluate(count.initializer)
        self.evaluate(tf.assign(count, [1, 2], validate_shape=False))

    def test_run_order(self):
        count = tf.Variable(1)
        self.evaluate(count.initializer)
        step = 1
        total = count + step
        step = 2
        self.evaluate(count.assign_add(step))
        self.assertEqual(4, self.evaluate(total))

    def test_immovable(self):
        x = tf.placeholder(tf.int32, [])
        total = x
        for _ in range(2):
            total = total + x
        with self.test_session() as sess:
            self.assertEqual(3, sess.run(total, {x: 1}))
            self.assertEqual(6, sess.run(total, {x: 2}))

    def test_asserted_draws(self):
        self.assertAllEqual([1, 0], self.evaluate(tf.random_shuffle([0, 1])))

    def test_shadowed_builtin(self):
        iter = tf.data.Dataset.range(2).make_one_shot_iterator()
        self.assertEqual(0, self.evaluate(iter.get_next()))


class Decorated(tf.test.TestCase):

    @elsewhere.decorate
    def test_unknown_decorator(self):
        with self.test_session():
            self.assertEqual(1, tf.constant(1).eval())


class SetUp(tf.test.TestCase):

    def setUp(self):
        self.x = tf.constant(1)

    def test_set_up(self):
        self.assertEqual(tf.int32, self.x.dtype)


class Fixture(tf.test.TestCase):

    @classmethod
    def setUpClass(cls):
        cls.one = tf.constant(1)

    def test_fixture(self):
        self.assertAllEqual(1, self.one)


class UnseenBase(elsewhere.TestCase):

    def test_unseen_base(self):
        self.assertAllEqual(1, tf.constant(1))


class Generated(tf.test.TestCase):

    def test_generated_tests(self):
        self.assertAllEqual(1, tf.constant(1))

    test_again = test_generated_tests


@pytest.fixture
def one():
    return tf.constant(1)


def test_pytest_fixture(one):
    assert one.dtype == tf.int32


@pytest.fixture
def configured():
    with tf.Session(config=tf.ConfigProto()) as sess:
        yield sess


def test_mixed_fixture(configured):
    assert configured.run(tf.constant(1)) == 1


@pytest.fixture
def checked():
    ones = tf.where(tf.ones([2], tf.bool))
    assert ones.shape.ndims == 2
    return ones


def test_checking_fixture(checked):
    assert tf.Session().run(checked).size == 2


class WholeClass(tf.test.TestCase):

    @elsewhere.repeated
    def test_queue__behind_a_decorator(self):
        tf.train.start_queue_runners()

    def test_pinned_class(self):
        self.assertEqual(1, 1)


def test_no_numpy():
    with tf.Session() as sess:
        assert sess.run(tf.SparseTensor([[0]], [1], [1])).values == [1]
