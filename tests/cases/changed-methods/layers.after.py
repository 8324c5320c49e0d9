import tensorflow as tf


class Scale(tf.keras.layers.Layer):
    pass


class Model:
    def __init__(self, frame):
        self.scale = Scale()
        self.frame = frame

    def run(self, x):
        return self.scale(x), self.frame.apply(x)
