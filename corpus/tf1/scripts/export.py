"""Turns a checkpoint, with the graph that was saved beside it, into a SavedModel."""

import sys

import tensorflow as tf


def export(checkpoint, folder):
    with tf.Session(graph=tf.Graph()) as sess:
        tf.train.import_meta_graph(checkpoint + ".meta").restore(sess, checkpoint)
        tensor = sess.graph.get_tensor_by_name
        tf.saved_model.simple_save(
            sess, folder, {"points": tensor("points:0")}, {"classes": tensor("probabilities:0")}
        )


if __name__ == "__main__":
    export(sys.argv[1], "exported")
