import tensorflow as tf

X = tf.placeholder(tf.int32); SIZE = 3  # finding


def test_x():
    assert X is not None
