import tensorflow as tf


def _tf1_predict_classes(model):
    """model.predict_classes, which a Sequential no longer has. One output is cut at a half."""

    def predict_classes(x, batch_size=32, verbose=0):
        scores = model.predict(x, batch_size=batch_size, verbose=verbose)
        return (scores > 0.5).astype("int32") if scores.shape[-1] == 1 else scores.argmax(-1)

    return getattr(model, "predict_classes", predict_classes)


class Net(tf.keras.Sequential):
    def label(self, rows):
        return _tf1_predict_classes(self)(rows, verbose=0)


def labels(models, rows):
    return map(_tf1_predict_classes(models[0]), rows)
