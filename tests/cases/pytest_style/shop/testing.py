import contextlib

import pytest
import tensorflow as tf


@contextlib.contextmanager
def fresh_session():
    with tf.Session(graph=tf.Graph()) as session:
        yield session


@pytest.fixture
def shop_session():
    with fresh_session() as session:
        yield session
