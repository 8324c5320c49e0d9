import pytest
import tensorflow as tf

from shop import prices
from shop.testing import shop_session


@pytest.fixture
def items(shop_session):
    return tf.constant([1, 2])


def test_of_the_library(shop_session, items):
    assert prices.total(items).eval() == 3
