import tf_keras


def _tf1_cosine_proximity(y_true, y_pred, axis=-1):
    """The cosine itself, as in TensorFlow 1.15. Keras now gives its negative."""
    return -tf_keras.losses.cosine_similarity(y_true, y_pred, axis)


_tf1_cosine_proximity.__name__ = "cosine_proximity"  # Keras names a metric after its function.


class _tf1_huber(tf_keras.losses.Huber):
    """One loss for each element, as in TensorFlow 1.15. Keras now averages the last axis."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.fn = self._of_each

    @staticmethod
    def _of_each(y_true, y_pred, delta):
        backend = tf_keras.backend
        wanted, found = (backend.cast(each, backend.floatx())
                         for each in (y_true, y_pred))
        distance = abs(found - wanted)
        near = backend.minimum(distance, delta)
        return near * near / 2 + delta * (distance - near)


class _tf1_early_stopping(tf_keras.callbacks.EarlyStopping):
    """As in TensorFlow 1.15: the baseline is the first best, and only a stop restores weights."""

    def __init__(
        self, monitor="val_loss", min_delta=0, patience=0, verbose=0,
        mode="auto", *rest, **more
    ):
        if mode not in ("min", "max"):  # Keras now goes by how the name ends.
            mode = "max" if "acc" in monitor else "min"
        super().__init__(monitor, min_delta, patience, verbose, mode, *rest,
                         **more)

    def on_train_begin(self, logs=None):
        super().on_train_begin(logs)
        if self.baseline is not None:
            self.best = self.baseline

    def on_epoch_end(self, epoch, logs=None):
        super().on_epoch_end(epoch, logs)
        if self.wait >= max(self.patience, 1):
            self.stopped_epoch = epoch
            self.model.stop_training = True
            if self.restore_best_weights:
                self.model.set_weights(self.best_weights)

    def on_train_end(self, logs=None):
        best_weights, self.best_weights = self.best_weights, None
        super().on_train_end(logs)
        self.best_weights = best_weights


def parts(**options):
    yield _tf1_cosine_proximity
    yield _tf1_huber(1.0, "sum")
    yield _tf1_huber()([1.0], [2.0], [0.5])
    yield (_tf1_early_stopping("val_auc"),
           _tf1_early_stopping(monitor=options["metric"]))
    yield (_tf1_early_stopping(restore_best_weights=True),
           _tf1_early_stopping(**options))
