import math

import numpy as np
import tensorflow as tf


def report(sess, model, x, unknown):
    bias = tf.get_variable("bias", [1])
    yield float(sess.run(bias)), math.exp(model.predict(x)[0]), int(tf.argmax(x * tf.eye(2), 1).eval())
    yield float(sess.run(unknown)), float(model.predict(x)[0][0]), math.fsum(sess.run(bias))


def scores(model, batches):
    found, rows = np.zeros(len(batches)), np.zeros((2, 2))
    for step, batch in zip(range(2), batches):
        found[step] = model.predict(batch)
        rows[step] = model.predict(batch)
    return int(np.argmax(batches, axis=1)), int(np.where(found)[0]), int(tf.where(found)[0][0])


def pick(weights):
    totals = np.cumsum(weights)
    return int(np.searchsorted(totals, 0.5)), int(np.searchsorted(totals, np.random.rand(1)))
