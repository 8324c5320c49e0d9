import tf_keras


class _tf1_early_stopping(tf_keras.callbacks.EarlyStopping):
    """As in TensorFlow 1.15: the baseline is the first best, and only a stop restores weights."""

    def __init__(
        self, monitor="val_loss", min_delta=0, patience=0, verbose=0, mode="auto", *rest, **more
    ):
        if mode not in ("min", "max"):  # Keras now goes by how the name ends.
            mode = "max" if "acc" in monitor else "min"
        super().__init__(monitor, min_delta, patience, verbose, mode, *rest, **more)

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
                self.model.set_weights(self.best_weights)  # type: ignore[has-type]

    def on_train_end(self, logs=None):
        best_weights, self.best_weights = self.best_weights, None  # type: ignore[has-type]
        super().on_train_end(logs)
        self.best_weights = best_weights
