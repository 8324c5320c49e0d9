from probe import visit


def setup_module(module):
    visit("setup_module " + module.__name__)


def teardown_module(module):
    visit("teardown_module " + module.__name__)


def setup_function(function, spare=1):
    visit("setup_function " + function.__name__)


def teardown_function(function):
    visit("teardown_function " + function.__name__)


def test_function():
    visit("function")


class TestMethods:
    @classmethod
    def setup_class(cls):
        visit("setup_class " + cls.__name__)

    @classmethod
    def teardown_class(cls):
        visit("teardown_class " + cls.__name__)

    def setup_method(self, method=None):
        visit("setup_method " + getattr(method, "__name__", "without one"))

    def teardown_method(self, method):
        visit("teardown_method " + method.__name__)

    def test_hooks_are_called_by_hand(self):
        self.setup_method()
        self.setup_method(method=len)
