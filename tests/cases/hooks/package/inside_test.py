import pytest

from probe import visit


@pytest.fixture(scope="package", autouse=True)
def of_package():
    visit("package fixture")
    yield
    visit("package fixture ends")


def test_inside():
    visit("inside a package")
