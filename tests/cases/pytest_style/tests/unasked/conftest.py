import pytest
import tensorflow as tf


@pytest.fixture(autouse=True)
def everywhere():
    tf.reset_default_graph()
    session = tf.InteractiveSession()
    yield
    session.close()
