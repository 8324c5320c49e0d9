import tensorflow as tf


def test_has_its_session():  # stays
    assert not tf.get_default_session().graph.get_operations()
