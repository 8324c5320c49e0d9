"""One hook builds a tensor, and another works on it without naming TensorFlow."""
import unittest

from probe import visit

shared = {}


def setup_module():
    shared["x"] = visit("shared by a module")


def setup_function():
    shared["doubled"] = shared["x"] * 2


def test_function():
    assert shared["doubled"].graph is shared["x"].graph


class TestMethods:
    @classmethod
    def setup_class(cls):
        cls.x = visit("shared by setup_class")

    def setup_method(self):
        self.doubled = self.x * 2

    def test_method(self):
        assert type(self.doubled.shape[0]) is not int


class SetUpTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.x = visit("shared by setUpClass")

    def setUp(self):
        self.doubled = self.x * 2

    def test_method(self):
        assert type(self.doubled.shape[0]) is not int
