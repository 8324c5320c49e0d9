import tf_keras as keras
from tf_keras.api._v1.keras import backend, initializers, optimizers, regularizers
from tf_keras import layers


def build():
    dense = layers.Dense(2, kernel_initializer=initializers.Ones())
    model = keras.Sequential([keras.layers.Flatten(), dense])
    return model, optimizers.SGD(), backend.floatx(), backend.get_session()


def penalty(name):
    return regularizers.L1L2(), getattr(regularizers, name)
