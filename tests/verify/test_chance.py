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
