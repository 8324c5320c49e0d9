def _tf1_keras_names(stack):
    """Makes Keras look up these names as TensorFlow 1 did, until `stack` is closed."""
    from unittest import mock

    import tf_keras

    def cosine_proximity(y_true, y_pred, axis=-1):  # As a loss it has changed its sign since.
        return -tf_keras.losses.cosine_similarity(y_true, y_pred, axis)

    def from_config(cls, config, custom_objects=None):
        return stock(cls, {"initial_accumulator_value": 0.0, **config}, custom_objects)

    adagrad = tf_keras.optimizers.legacy.Adagrad
    stock = adagrad.from_config.__func__
    stack.enter_context(mock.patch.object(adagrad, "from_config", classmethod(from_config)))
    names = dict.fromkeys(["cosine_proximity", "cosine_similarity"], cosine_proximity)
    stack.enter_context(tf_keras.utils.custom_object_scope(names))
