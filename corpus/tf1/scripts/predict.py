"""Classifies new points with the latest checkpoint in a folder."""

import sys

import tensorflow as tf

import spirals

points = tf.placeholder(tf.float32, [None, 2])
probabilities = tf.nn.softmax(spirals.logits(points, 1.0))

sess = tf.InteractiveSession()
tf.train.Saver().restore(sess, tf.train.latest_checkpoint(sys.argv[1]))
for _ in range(3):
    batch, labels = spirals.sample(8)
    print(probabilities.eval({points: batch}).argmax(1), labels)
