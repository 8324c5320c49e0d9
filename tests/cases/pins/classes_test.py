import threading
import unittest
from unittest import mock

import pytest
import tensorflow as tf
from absl.testing import parameterized

import shared_cases
from shared_cases import doubled


class HeirTest(shared_cases.FedTest, shared_cases.FedMixin):
    def test_own_is_eager(self):
        self.assertEqual(2, tf.constant(2).numpy())


class MixedTest(tf.test.TestCase):
    def test_fed(self):
        doubled(self, 1)

    def test_fed_again(self):
        doubled(self, 2)

    def test_eager(self):
        self.assertEqual(2, tf.constant(2).numpy())


class MostlyFedTest(tf.test.TestCase):
    def test_one(self):
        doubled(self, 1)

    def test_two(self):
        doubled(self, 2)

    def test_three(self):
        doubled(self, 3)

    def test_four(self):
        doubled(self, 4)

    def test_eager(self):
        self.assertEqual(2, tf.constant(2).numpy())


class ParametersTest(tf.test.TestCase, parameterized.TestCase):
    @parameterized.named_parameters(("small", 1), ("large", 100))
    def test_named(self, value):
        doubled(self, value)

    @mock.patch("os.getcwd")
    def test_patched(self, getcwd):
        doubled(self, getcwd.call_count)

    @unittest.expectedFailure
    def test_failing(self):
        doubled(self, 1)
        self.fail()


@parameterized.parameters(1, 2)
class ClassParametersTest(parameterized.TestCase):
    def test_first(self, value):
        doubled(self, value)

    def test_second(self, value):
        doubled(self, -value)


class WorldTest(tf.test.TestCase):
    def test_reset(self):
        tf.reset_default_graph()
        doubled(self, 1)

    def test_thread(self):
        found = []
        thread = threading.Thread(target=lambda: found.append(tf.placeholder(tf.int32)))
        thread.start()
        thread.join()
        self.assertEqual("Placeholder", found[0].op.type)


class SetUpTest(tf.test.TestCase):
    def setUp(self):
        super().setUp()
        self.x = tf.placeholder(tf.int32)
        self.addCleanup(tf.placeholder, tf.int32)

    def tearDown(self):
        tf.placeholder(tf.int32)
        super().tearDown()

    def test_graph(self):
        self.assertIs(tf.get_default_graph(), self.x.graph)

    def test_seed(self):
        self.assertEqual(87654321, self.x.graph.seed)


class FeedBenchmark(tf.test.Benchmark):
    def benchmark_small(self):
        return tf.placeholder(tf.int32, [1])

    def benchmark_large(self):
        return tf.placeholder(tf.int32, [1000])


def test_benchmark_runs():
    assert FeedBenchmark.benchmark_small(None) is not None


class TestPlain:
    @pytest.mark.parametrize("size", [1, 2])
    def test_marked(self, size):
        assert tf.placeholder(tf.int32, [size]).shape[0].value == size

    def test_with_fixture(self, tmp_path):
        assert tf.placeholder(tf.string, name=tmp_path.name).op.name.startswith("test_with")


def test_eager_again():
    assert tf.constant(2).numpy() == 2
