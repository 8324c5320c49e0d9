import tf_keras


def _tf1_cosine_proximity(y_true, y_pred, axis=-1):
    """The cosine itself, as in TensorFlow 1.15. Keras now gives its negative."""
    return -tf_keras.losses.cosine_similarity(y_true, y_pred, axis)


_tf1_cosine_proximity.__name__ = "cosine_proximity"  # Keras names a metric after its function.
