import pytest
import tensorflow as tf

pytestmark = [pytest.mark.slow]


def test_first(tmp_path):  # Of two.
    assert tf.add(1, 2).numpy() == 3


def test_last(tmp_path) -> None:
    assert tf.add(1, 2).numpy() == 3


def test_keyword(): assert tf.add(1, 2).numpy() == 3


@pytest.mark.usefixtures("tmp_path")
class TestMarked:
    def test_method(self, n=1):
        assert tf.add(n, 2).numpy() == 3
