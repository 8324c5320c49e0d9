import functools

from probe import visit


def in_scope(function):
    @functools.wraps(function)
    def wrapper(self):
        visit("decorator of " + function.__name__)
        return function(self)

    return wrapper


def setup_module():
    visit("setup_module")


def teardown_module():
    visit("teardown_module")


def setup_function():
    visit("setup_function")


def teardown_function():
    visit("teardown_function")


def test_function():
    visit("function")


class TestPlainHooks:
    def setup_class(cls):
        visit("setup_class as a function")

    def teardown_class():
        visit("teardown_class without a class")

    @in_scope
    def setup_method(self):
        visit("setup_method")

    def teardown_method(self):
        visit("teardown_method")

    @in_scope
    def test_decorated(self):
        pass


class TestStaticHooks:
    @staticmethod
    def setup_class():
        visit("static setup_class")

    @staticmethod
    def setup_method():
        visit("static setup_method")

    @staticmethod
    def teardown_method(method):
        visit("static teardown_method " + method.__name__)

    def test_method(self):
        visit("method")
