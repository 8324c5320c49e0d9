"""What a script gets along with its switch to graph mode."""

import tensorflow as tf
from parts import building

tf.Session().close()  # Makes this a script.


def optimizer_by_name():
    return building(lambda: tf.keras.optimizers.get("adagrad"))
