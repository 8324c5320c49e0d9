import pytest
import tensorflow as tf

from probe import visit


def is_old(x):
    return type((x * 2).shape[0]) is not int


@pytest.fixture(autouse=True)
def everywhere():
    visit("autouse")
    yield
    visit("autouse ends")


@pytest.fixture(scope="module", params=[1, 2])
def of_module(request):
    yield visit("module fixture %d" % request.param)
    visit("module fixture ends")


@pytest.fixture(scope="class")
def of_class(request):
    request.addfinalizer(lambda: visit("class finalizer"))
    return visit("class fixture")


@pytest.fixture
def factory(request):
    def make():
        request.addfinalizer(lambda: visit("finalizer of a factory"))
        return visit("factory")

    return make


@pytest.fixture
def chained(of_session, factory): return factory()


@pytest.fixture(params=[tf.constant([1, 2])], ids=["constant"])
def made_on_import(request):
    return request.param


@pytest.fixture
def fails_to_start(request):
    request.addfinalizer(lambda: visit("finalizer after a failure"))
    raise RuntimeError(visit("failing fixture").dtype.name)


@pytest.fixture
def fails_to_end():
    yield
    raise RuntimeError(visit("failing end").dtype.name)


def test_scopes(of_session, of_module, of_class):
    assert is_old(of_session) and is_old(of_module) and is_old(of_class)


def test_chained(chained, *, made_on_import):
    assert is_old(chained) and is_old(made_on_import)


def test_asked_for_late(request):
    request.addfinalizer(lambda: visit("finalizer of a test"))
    assert is_old(request.getfixturevalue("of_class"))


def test_fails_in_set_up(fails_to_start):
    pass


def test_fails_in_tear_down(fails_to_end):
    pass


@pytest.mark.usefixtures("of_class")
class TestMethods:
    @pytest.fixture
    def as_method(self):
        self.x = visit("fixture as a method")
        yield self.x
        visit("fixture as a method ends")

    def test_method(self, as_method):
        assert is_old(self.x)
