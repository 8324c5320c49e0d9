"""Tags one sentence with the trained tagger."""

import tensorflow as tf
from model import Tagger
tf.compat.v1.disable_v2_behavior()

tagger = Tagger(words=12, tags=3)
saver = tf.compat.v1.train.Saver()

with tf.compat.v1.Session() as sess:
    saver.restore(sess, tf.train.latest_checkpoint("run"))
    print(tagger.predict(sess, [[1, 2, 3, 4]], [4]))
