import keras
from keras.engine import topology

IS_STANDALONE = keras.__name__ == "keras"
MINOR = int(keras.__version__.split(".")[1])


def is_dense(layer):
    return str(type(layer)) == "<class 'keras.layers.core.Dense'>"
