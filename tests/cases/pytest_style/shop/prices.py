import tensorflow as tf


def total(prices):
    return tf.reduce_sum(prices)


def bounds(prices):
    return tf.reduce_min(prices), tf.reduce_max(prices)


class Discount:
    def __init__(self, rate):
        self.rate = rate

    def apply(self, prices):
        return tf.multiply(prices, 1 - self.rate)

    def feed(self):
        return tf.placeholder(tf.float32)
