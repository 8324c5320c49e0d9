import tensorflow as tf


_tf1_version = "1.15.5"  # The checks below still take their TensorFlow 1 path.


MAJOR = int(_tf1_version.split(".")[0])  # finding


def optimizer():
    if _tf1_version >= "2":  # finding
        return tf.optimizers_v2.SGD()
    return tf.train.GradientDescentOptimizer(0.1)
