"""Summaries as protos, and the files that a writer makes of them."""

import glob
import os
import sys
import tempfile

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_a59ffc_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class SummariesTest(tf.test.TestCase):
    def values_of(self, summary, feeds=None):
        with self.cached_session(use_gpu=False) as sess:
            return tf.compat.v1.Summary.FromString(sess.run(summary, feeds)).value

    def written(self, write):
        folder = tempfile.mkdtemp(dir=self.get_temp_dir())
        with tf.compat.v1.summary.FileWriter(folder) as writer:
            write(writer)
        return list(tf.compat.v1.train.summary_iterator(glob.glob(folder + "/events*")[0]))[1:]

    def test_a_scalar_is_tagged_with_its_scope(self):
        with tf.name_scope("train"):
            (value,) = self.values_of(tf.compat.v1.summary.scalar("loss", 0.5))
        self.assertEqual(("train/loss", 0.5), (value.tag, value.simple_value))

    def test_a_second_tag_gets_a_number(self):
        both = tf.compat.v1.summary.merge([tf.compat.v1.summary.scalar("loss", n) for n in (1, 2)])
        self.assertEqual(["loss", "loss_1"], [value.tag for value in self.values_of(both)])

    def test_histogram(self):
        (value,) = self.values_of(tf.compat.v1.summary.histogram("weights", [1.0, 2.0, 6.0]))
        self.assertEqual([3, 9, 6], [value.histo.num, value.histo.sum, value.histo.max])

    def test_at_most_three_images(self):
        values = self.values_of(tf.compat.v1.summary.image("digits", tf.zeros([5, 2, 4, 1])))
        self.assertEqual([4] * 3, [value.image.width for value in values])

    def test_merge_all_takes_what_is_fed(self):
        fed = tf.compat.v1.placeholder(tf.float32, [])
        tf.compat.v1.summary.scalar("fed", fed)
        tf.compat.v1.summary.scalar("apart", 1.0, collections=["others"])
        values = self.values_of(tf.compat.v1.summary.merge_all(), {fed: 3.0})
        self.assertEqual([3.0], [value.simple_value for value in values])

    def test_nothing_to_merge(self):
        self.assertIsNone(tf.compat.v1.summary.merge_all())

    def test_steps_are_written(self):
        summary = tf.compat.v1.Summary(
            value=[tf.compat.v1.Summary.Value(tag="score", simple_value=2.0)])
        events = self.written(lambda writer: [writer.add_summary(summary, n) for n in (10, 20)])
        self.assertEqual([10, 20], [event.step for event in events])

    def test_the_graph_is_written(self):
        tf.constant(1, name="one")
        events = self.written(lambda writer: writer.add_graph(tf.compat.v1.get_default_graph()))
        nodes = tf.compat.v1.GraphDef.FromString(events[0].graph_def).node
        self.assertEqual(["one"], [node.name for node in nodes])

    def test_a_streaming_mean(self):
        fed = tf.compat.v1.placeholder(tf.float32, [None])
        mean, update = tf.compat.v1.metrics.mean(fed)
        with self.cached_session(use_gpu=False) as sess:
            self.evaluate(tf.compat.v1.local_variables_initializer())
            for batch in ([1.0, 2.0], [6.0]):
                sess.run(update, {fed: batch})
            self.assertEqual(3, self.evaluate(mean))
