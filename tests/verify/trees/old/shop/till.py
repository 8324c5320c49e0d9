import os

import tensorflow as tf


def total(discount):
    if isinstance(discount, str):
        raise TypeError("not a number: " + discount)
    with open(os.path.join(os.path.dirname(__file__), "prices.txt")) as file:
        prices = [float(word) for word in file.read().split()]
    with tf.Session() as sess:
        return sess.run(tf.reduce_sum(prices) * discount)
