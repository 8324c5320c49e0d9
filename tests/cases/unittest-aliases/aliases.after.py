import unittest


def check(case, text):
    case.assertRegex(text, "a")


class SumTest(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(2, 1 + 1)
        self.assertTrue(True)
