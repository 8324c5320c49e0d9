"""Text and pictures."""

import os
import sys

import numpy as np
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_5f21e2_support import _tf1_graph_mode_class

PICTURE = np.arange(12, dtype=np.uint8).reshape(2, 2, 3) * 20


@_tf1_graph_mode_class()
class StringsAndImagesTest(tf.test.TestCase):
    def test_words_are_split_into_a_sparse_tensor(self):
        words = tf.sparse.to_dense(tf.compat.v1.string_split(["a  b", "c"]), default_value="")
        self.assertAllEqual([[b"a", b"b"], [b"c", b""]], self.evaluate(words))

    def test_joining_along_an_axis(self):
        self.assertAllEqual([b"a-b"],
                            self.evaluate(tf.strings.reduce_join([["a", "b"]], 1, separator="-")))

    def test_a_part_of_a_string(self):
        self.assertEqual(b"ns", self.evaluate(tf.strings.substr("tensor", 2, 2)))

    def test_a_pattern_is_replaced(self):
        self.assertEqual(b"a#", self.evaluate(tf.strings.regex_replace("a12", "[0-9]+", "#")))

    def test_equal_words_share_a_bucket(self):
        buckets = self.evaluate(tf.strings.to_hash_bucket_fast(["a", "b", "a"], 100))
        self.assertEqual(buckets[0], buckets[2])

    def test_an_example_is_parsed(self):
        label = tf.train.Feature(int64_list=tf.train.Int64List(value=[3]))
        example = tf.train.Example(features=tf.train.Features(feature={"label": label}))
        wanted = {"label": tf.io.FixedLenFeature([], tf.int64)}
        parsed = tf.io.parse_single_example(example.SerializeToString(), wanted)
        self.assertEqual(3, self.evaluate(parsed["label"]))

    def test_a_png_loses_nothing(self):
        self.assertAllEqual(
            PICTURE, self.evaluate(tf.image.decode_png(tf.image.encode_png(PICTURE)))
        )

    def test_the_nearest_neighbour(self):
        larger = tf.compat.v1.image.resize_nearest_neighbor(PICTURE[None], [4, 4])
        self.assertAllEqual(PICTURE.repeat(2, 0).repeat(2, 1), self.evaluate(larger)[0])

    def test_aligned_corners(self):
        larger = tf.compat.v1.image.resize_bilinear(PICTURE[None], [3, 3], align_corners=True)
        self.assertAllClose(PICTURE.mean((0, 1)), self.evaluate(larger)[0, 1, 1])

    def test_turning_over(self):
        self.assertAllEqual(
            PICTURE.swapaxes(0, 1), self.evaluate(tf.image.transpose(PICTURE))
        )

    def test_patches(self):
        ones = [1, 1, 1, 1]
        patches = tf.image.extract_patches(PICTURE[None], [1, 2, 2, 1], ones, ones, "VALID")
        self.assertAllEqual(PICTURE.ravel(), self.evaluate(patches).ravel())

    def test_space_becomes_depth(self):
        self.assertAllEqual(
            PICTURE.ravel(), self.evaluate(tf.nn.space_to_depth(PICTURE[None], 2)).ravel()
        )
