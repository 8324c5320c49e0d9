from tensorflow import keras
from tensorflow.keras import backend, initializers, layers, optimizers, regularizers


def build():
    dense = layers.Dense(2, kernel_initializer=initializers.Ones())
    model = keras.Sequential([keras.layers.Flatten(), dense])
    return model, optimizers.SGD(), backend.floatx(), backend.get_session()


def penalty(name):
    return regularizers.L1L2(), getattr(regularizers, name)
