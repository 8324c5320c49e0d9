import tf_keras


class _tf1_huber(tf_keras.losses.Huber):
    """One loss for each element, as in TensorFlow 1.15. Keras now averages the last axis."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.fn = self._of_each

    @staticmethod
    def _of_each(y_true, y_pred, delta):
        backend = tf_keras.backend
        wanted, found = (backend.cast(each, backend.floatx()) for each in (y_true, y_pred))
        distance = abs(found - wanted)
        near = backend.minimum(distance, delta)
        return near * near / 2 + delta * (distance - near)
