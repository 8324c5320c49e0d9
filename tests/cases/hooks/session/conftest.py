import pytest

from probe import visit


def pytest_sessionfinish(session):
    visit("session finish")


@pytest.hookimpl(hookwrapper=True)
def pytest_collection_modifyitems(items):
    visit("before a wrapped hook")
    yield
    visit("after a wrapped hook")


@pytest.fixture(scope="session")
def of_session(request):
    request.addfinalizer(lambda: visit("session finalizer"))
    yield visit("session fixture")
    visit("session fixture ends")
