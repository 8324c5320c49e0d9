import keras
import tf_keras
from keras.engine import topology

IS_STANDALONE = "keras" == "keras"
MINOR = int("2.2.4".split(".")[1])


def is_dense(layer):
    return str(type(layer)) == str(tf_keras.layers.Dense)
