from common import bases, shared_tests
from probe import visit


class TestInheritedHooks(bases.WithHooks):
    def test_own(self):
        assert type((self.x * 2).shape[0]) is not int


class TestInheritedFixture(bases.WithFixture):
    def test_own(self):
        assert type((self.x * 2).shape[0]) is not int


class TestInheritedTest(shared_tests.Doubles):
    def setup_method(self):
        self.x = visit("setup_method for an inherited test")


class TestOverriddenMethod(shared_tests.Feeds):
    def make(self):
        return visit("called by an inherited test")


class Mixin:
    def test_of_mixin(self):
        visit("test of a mixin")


class TestMixed(Mixin):
    class TestNested:
        def test_nested(self):
            visit("nested class")


class TestOwnSetUp:
    def setUp(self):
        self.x = visit("setUp of a plain class")

    def setup_method(self):
        self.setUp()

    def test_own(self):
        assert type((self.x * 2).shape[0]) is not int
