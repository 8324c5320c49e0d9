"""Trains the tagger, from where it last stopped."""

import numpy as np
import tensorflow as tf
from model import Tagger

tagger = Tagger(words=12, tags=3)
saver = tf.train.Saver(max_to_keep=2)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    latest = tf.train.latest_checkpoint("run")
    if latest:
        saver.restore(sess, latest)
    for round_ in range(22):
        words = np.random.RandomState(round_).randint(0, 12, (4, 5))
        print(tagger.train(sess, words, [5, 4, 3, 5], words % 3))
    saver.save(sess, "run/tagger", global_step=tagger.step)
