import pytest
import tensorflow as tf


@pytest.fixture
def graph():
    with tf.Graph().as_default() as fresh:
        yield fresh


@pytest.fixture
def sess(graph):
    with tf.Session(graph=graph) as session:
        yield session
