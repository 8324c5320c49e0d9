"""Tags one sentence with the trained tagger."""

import tensorflow as tf
from model import Tagger

tagger = Tagger(words=12, tags=3)
saver = tf.train.Saver()

with tf.Session() as sess:
    saver.restore(sess, tf.train.latest_checkpoint("run"))
    print(tagger.predict(sess, [[1, 2, 3, 4]], [4]))
