import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("fresh_graph")


def test_seeded():
    assert np.random.randint(1000) == 874
