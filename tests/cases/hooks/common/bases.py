import pytest

from probe import visit


class WithHooks:
    def setup_method(self):
        self.x = visit("inherited setup_method")

    def teardown_method(self, method):
        visit("inherited teardown_method")


class WithFixture:
    @pytest.fixture(autouse=True)
    def prepare(self):
        self.x = visit("inherited fixture")
        yield
