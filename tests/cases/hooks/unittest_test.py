import unittest
from unittest import mock

import tensorflow as tf
from absl.testing import parameterized

from common import shared_tests
from probe import visit


def setUpModule():
    visit("setUpModule")


def tearDownModule():
    visit("tearDownModule")


class ClassHooksTest(shared_tests.Doubles, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.x = visit("setUpClass")

    @classmethod
    def tearDownClass(cls):
        visit("tearDownClass")

    def test_cleans_up(self):
        self.addCleanup(visit, "clean-up of a test")

    def test_fails_and_cleans_up(self):
        self.addCleanup(visit, "clean-up after a failure")
        self.fail()

    def test_fails_in_clean_up(self):
        self.addCleanup(lambda: self.assertIsNone(visit("failing clean-up")))

    def test_subtests(self):
        for number in (1, 2):
            with self.subTest(number):
                visit("subtest %d" % number)


class FailingSetUpTest(unittest.TestCase):
    def setUp(self):
        self.addCleanup(visit, "clean-up of setUp")
        raise RuntimeError(visit("failing setUp").dtype.name)

    def test_fails_in_set_up(self):
        pass


class FailingClassTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise RuntimeError(visit("failing setUpClass").dtype.name)

    def test_fails_in_set_up(self):
        pass


class ParametersTest(parameterized.TestCase, tf.test.TestCase):
    @parameterized.named_parameters(("one", 1), ("two", 2))
    @mock.patch("os.getcwd")
    def test_named(self, number, getcwd):
        visit("named %d" % number)

    @parameterized.parameters({"number": 3})
    def test_by_keyword(self, number):
        visit("keyword %d" % number)
        self.assertEqual(87654321, tf.get_default_graph().seed)


class ResetTest(unittest.TestCase):
    """It comes after a `tf.test.TestCase`, whose seed must not come back."""

    @classmethod
    def setUpClass(cls):
        tf.reset_default_graph()

    def test_has_no_seed(self):
        self.assertIsNone(tf.get_default_graph().seed)


class RunTest(unittest.TestCase):
    def __init__(self, name="runTest"):
        self.dtype = tf.placeholder(tf.int32).dtype
        super().__init__(name)

    def runTest(self):
        visit("runTest")
