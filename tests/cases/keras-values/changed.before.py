import tensorflow as tf
from tensorflow.keras.callbacks import EarlyStopping


def parts(**options):
    yield tf.keras.metrics.cosine_proximity
    yield tf.keras.losses.Huber(1.0, "sum")
    yield tf.keras.losses.Huber()([1.0], [2.0], [0.5])
    yield EarlyStopping("val_auc"), EarlyStopping(monitor=options["metric"])
    yield EarlyStopping(restore_best_weights=True), EarlyStopping(**options)
