import tensorflow as tf


def parts():
    yield tf.keras.metrics.CosineSimilarity()
    yield tf.keras.losses.Huber(delta=2.0), tf.keras.losses.Huber
    yield tf.keras.callbacks.EarlyStopping(patience=2, baseline=None)
    yield tf.keras.callbacks.EarlyStopping("val_acc"), tf.keras.callbacks.EarlyStopping("auc", mode="max")
    yield tf.placeholder(tf.float32)
