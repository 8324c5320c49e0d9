import unittest

import numpy as np


class SumTest(unittest.TestCase):
    def assertEquals(self, *values):
        np.testing.assert_(len(set(values)) == 1)

    def test_sum(self):
        self.assertEquals(2, 2, 2)
