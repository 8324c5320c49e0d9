import unittest


def check(case, text):
    case.assertRegexpMatches(text, "a")


class SumTest(unittest.TestCase):
    def test_sum(self):
        self.assertEquals(2, 1 + 1)
        self.assert_(True)
