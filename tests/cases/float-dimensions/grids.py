import tensorflow as tf


class Grid:
    def __init__(self, weights, sizes):
        self.weights = weights
        self.sizes = tf.TensorShape(sizes)
