from shop import prices


def test_default_session():
    assert prices.total([1, 2]).eval() == 3
