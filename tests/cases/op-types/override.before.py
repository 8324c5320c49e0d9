import tensorflow as tf


def residual(x, y):
    with x.graph.gradient_override_map({"Add": "Mul"}):
        return tf.math.add(x, y, "residual")
