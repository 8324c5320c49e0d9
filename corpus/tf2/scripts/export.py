"""Turns a checkpoint, with the graph that was saved beside it, into a SavedModel."""

import sys

import tensorflow as tf


def export(checkpoint, folder):
    with tf.compat.v1.Session(graph=tf.Graph()) as sess:
        tf.compat.v1.train.import_meta_graph(checkpoint + ".meta").restore(sess, checkpoint)
        tensor = sess.graph.get_tensor_by_name
        tf.compat.v1.saved_model.simple_save(
            sess, folder, {"points": tensor("points:0")}, {"classes": tensor("probabilities:0")}
        )


if __name__ == "__main__":
    tf.compat.v1.disable_v2_behavior()
    export(sys.argv[1], "exported")
