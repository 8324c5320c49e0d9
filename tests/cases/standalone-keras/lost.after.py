import tf_keras as keras
from tf_keras.api._v1.keras import layers as merge


class Scores(keras.callbacks.Callback):
    def on_epoch_end(self, epoch, logs):
        self.model.predict(self.validation_data[0])  # finding


class OwnScores(keras.callbacks.Callback):
    def __init__(self, data):
        self.validation_data = data


class Count(keras.layers.Layer):  # finding
    def __call__(self, y_true, y_pred):
        return y_pred


def build(model, x):
    model.metrics_tensors.append(x)  # finding
    x._uses_learning_phase = True
    return merge([x, x], mode="sum")  # finding
