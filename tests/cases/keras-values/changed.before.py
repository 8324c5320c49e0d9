import tensorflow as tf
from tensorflow.keras.callbacks import EarlyStopping


def parts(**options):
    yield tf.keras.metrics.cosine_proximity
    yield tf.keras.losses.Huber(1.0, "sum")
    yield EarlyStopping(restore_best_weights=True), EarlyStopping(**options)
