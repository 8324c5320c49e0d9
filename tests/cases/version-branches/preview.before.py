import tensorflow as tf

MAJOR = int(tf.VERSION.split(".")[0])  # finding


def optimizer():
    if tf.__version__ >= "2":  # finding
        return tf.optimizers_v2.SGD()
    return tf.train.GradientDescentOptimizer(0.1)
