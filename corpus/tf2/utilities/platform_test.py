"""Flags, logging, files, and code that looks TensorFlow up by name."""

import os
import sys
from unittest import mock

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_e7e8cf_support import _tf1_graph_mode, _tf1_locate

tf.compat.v1.flags.DEFINE_string("corpus_name", None, "Of the run.")
tf.compat.v1.flags.DEFINE_bool("corpus_quiet", False, "Whether to log.")
tf.compat.v1.flags.DEFINE_integer("corpus_steps", 10, "How long to train.")
tf.compat.v1.flags.DEFINE_float("corpus_rate", 0.5, "Of learning.")
tf.compat.v1.flags.DEFINE_string("corpus_folder", "runs", "For checkpoints.")
FLAGS = tf.compat.v1.flags.FLAGS


def is_dense(x):
    return isinstance(x, tf.Tensor)


class PlatformTest(tf.test.TestCase):
    def test_flags_are_parsed(self):
        FLAGS(["train", "--corpus_steps=3", "--corpus_quiet", "--corpus_name=a"])
        tf.compat.v1.flags.mark_flag_as_required("corpus_name")
        self.assertEqual(
            [3, 0.5, True], [FLAGS.corpus_steps, FLAGS.corpus_rate, FLAGS.corpus_quiet]
        )

    def test_verbosity_filters_the_log(self):
        self.addCleanup(tf.compat.v1.logging.set_verbosity, tf.compat.v1.logging.INFO)
        with mock.patch.object(tf.get_logger(), "handle") as handle:
            tf.compat.v1.logging.set_verbosity(tf.compat.v1.logging.ERROR)
            tf.compat.v1.logging.info("hidden")
            tf.compat.v1.logging.warning("hidden")
            tf.compat.v1.logging.fatal("step %d", 3)
        told = [call[0][0].getMessage() for call in handle.call_args_list]
        self.assertEqual([False, True], ["hidden" in told, "step 3" in told])

    def test_folders(self):
        folder = os.path.join(tf.compat.v1.test.get_temp_dir(), "a", "b")
        tf.io.gfile.makedirs(folder)
        self.assertTrue(tf.io.gfile.exists(folder))

    def test_a_function_is_patched_by_its_name(self):
        with mock.patch("tensorflow.io.gfile.exists", return_value=True):
            self.assertTrue(tf.io.gfile.exists("nowhere"))

    def test_text_and_bytes(self):
        self.assertEqual("é", tf.compat.as_text(tf.compat.as_bytes("é")))
        self.assertIsInstance(3, tf.compat.integral_types)

    @_tf1_graph_mode()
    def test_an_optimizer_by_its_kind(self):
        kind = "RMSProp"
        self.assertIsInstance(getattr(tf.compat.v1.train, kind + "Optimizer")(0.1), tf.compat.v1.train.Optimizer)

    def test_a_class_by_its_path(self):
        path = "tensorflow.train." + "AdamOptimizer"
        self.assertEqual("Adam", _tf1_locate(path)().get_name())

    @_tf1_graph_mode()
    def test_the_type_of_a_tensor(self):
        self.assertTrue(is_dense(tf.compat.v1.placeholder(tf.float32)))
