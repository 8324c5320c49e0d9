import os
import sys

import pytest
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_1e0b2f_support import (
    _tf1_data_order, _tf1_graph_mode, _tf1_keras_2_2)


@pytest.fixture
@_tf1_graph_mode(_tf1_data_order, _tf1_keras_2_2)
def graph():
    with tf.Graph().as_default() as fresh:
        yield fresh


@pytest.fixture
@_tf1_graph_mode(_tf1_data_order, _tf1_keras_2_2)
def sess(graph):
    with tf.compat.v1.Session(graph=graph) as session:
        yield session
