"""NumPy, the standard library and YAML as they were in TensorFlow 1's day."""

import collections
import collections.abc
import inspect
import os
import re
import sys
import time

import numpy as np
import tensorflow as tf
import yaml

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_e7e8cf_support import (
    _tf1_graph_mode, _tf1_lib_flags_first, _tf1_promoted, _tf1_ragged)


class OlderLibrariesTest(tf.test.TestCase):
    @_tf1_graph_mode()
    def test_builtin_types_in_numpy(self):
        self.assertEqual(tf.float64, tf.constant(np.zeros(2, dtype=float)).dtype)
        self.assertTrue(np.isnan(np.nan))

    def test_an_array_of_one_as_a_number(self):
        shift = float(np.squeeze(np.random.rand(1)))
        self.assertLess(self.evaluate(tf.constant(shift)), 1)

    def test_a_list_of_slices(self):
        index = [slice(None)] * 2
        index[1] = -1
        self.assertAllEqual([1, 3], np.arange(4).reshape(2, 2)[tuple(index)])

    def test_stacking_a_generator(self):
        self.assertAllEqual([[0, 0], [0, 1]], np.vstack([np.arange(2) * n for n in range(2)]))

    def test_rows_of_several_lengths(self):
        rows = np.array(_tf1_ragged([line.split() for line in ("a b", "c")]))
        self.assertEqual([2, 1], [len(row) for row in rows])

    @_tf1_graph_mode()
    def test_a_pixel_does_not_overflow(self):
        png = tf.image.encode_png(tf.constant([[[255]]], tf.uint8))
        with self.cached_session(use_gpu=False):
            self.assertEqual(
                256, _tf1_promoted(self.evaluate(tf.image.decode_png(png)).max()) + 1)

    def test_abstract_collections(self):
        self.assertIsInstance({}, collections.abc.Mapping)

    def test_names_of_arguments(self):
        self.assertEqual(["rate"], inspect.getfullargspec(lambda rate: rate).args)

    def test_flags_inside_a_pattern(self):
        title = re.compile(
            _tf1_lib_flags_first("|".join("(?i)" + each for each in ("mr", "ms"))))
        self.assertEqual("MS", title.match("MS.").group())

    def test_the_processors_clock(self):
        self.assertEqual("float", type(time.process_time()).__name__)

    def test_settings_without_a_loader(self):
        self.assertEqual({"rate": 0.5}, yaml.load("rate: 0.5", Loader=yaml.FullLoader))
