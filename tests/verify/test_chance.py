"""What varies between runs is not held against a migration."""

import pytest

pytestmark = pytest.mark.xdist_group("running")

ORIGINAL = """
class T(tf.test.TestCase):
    def test(self):
        self.assertLess(self.evaluate(tf.constant(1)), 9)
"""


def test_a_value_that_varies_only_rarely_is_not_called_different(check):
    once = """
class T(tf.test.TestCase):
    def test(self):
        mark = os.path.join(HERE, "ran")
        is_first = not os.path.exists(mark)
        open(mark, "w").close()
        self.assertLess(self.evaluate(tf.constant(1 + is_first)), 9)
"""
    result = check(ORIGINAL, once)["T::test"]
    assert result.verdict == "inconclusive"
    assert result.reason.startswith("in some runs and not in others")


def test_a_value_that_always_differs_is(check):
    assert check(ORIGINAL, ORIGINAL.replace("(1)", "(2)"))["T::test"].verdict == "different"


TWO_SEEDS = """
import numpy as np
class T(tf.test.TestCase):
    def test_differ(self):
        {}
            first, second = (self.evaluate(tf.random.normal([4], seed=n)) for n in (1, 2))
            self.assertFalse(np.allclose(first, second))

    def test_add_up(self):
        {}
            first, second = (self.evaluate(tf.random.normal([4], seed=n)) for n in (1, 2))
            self.assertAllClose(first + second, second + first)
"""


def test_eager_draws_cannot_show_that_two_seeds_are_equal(check):
    new = TWO_SEEDS.format(*["if True:"] * 2)
    results = check(TWO_SEEDS.format(*["with self.cached_session():"] * 2), new)
    assert results["T::test_differ"].verdict == "different"
    assert "share a stream" in results["T::test_differ"].reason
    assert results["T::test_add_up"].verdict == "equivalent"
