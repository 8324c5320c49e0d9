import numpy as np
import pytest
import tensorflow as tf


@pytest.fixture
def fresh_graph():
    print("reset")
    tf.reset_default_graph()


@pytest.fixture(autouse=True)
def seeded():
    tf.reset_default_graph()
    np.random.seed(3)
