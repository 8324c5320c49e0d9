import unittest

import pytest


class TestCart:
    @pytest.fixture(autouse=True)
    def setup(self):
        self.items = []


class TestShop(unittest.TestCase):
    def setup(self):
        self.open = True


class TestTill(TestCart):
    def teardown(self):  # finding
        pass
