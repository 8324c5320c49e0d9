# mypy: ignore-errors
import tf_keras


class _tf1_huber(tf_keras.losses.Huber):
    """One loss for each element, as in TensorFlow 1.15. Keras now averages the last axis."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        averaging, expand = self.fn, tf_keras.backend.expand_dims
        self.fn = lambda y_true, y_pred, delta: averaging(expand(y_true), expand(y_pred), delta)
