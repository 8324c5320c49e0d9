"""Classifies new points with the latest checkpoint in a folder."""

import sys

import tensorflow as tf

import spirals
tf.compat.v1.disable_v2_behavior()

points = tf.compat.v1.placeholder(tf.float32, [None, 2])
probabilities = tf.nn.softmax(spirals.logits(points, 1.0))

sess = tf.compat.v1.InteractiveSession()
tf.compat.v1.train.Saver().restore(sess, tf.train.latest_checkpoint(sys.argv[1]))
for _ in range(3):
    batch, labels = spirals.sample(8)
    print(probabilities.eval({points: batch}).argmax(1), labels)
