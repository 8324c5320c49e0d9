"""Flags, logging, files, and code that looks TensorFlow up by name."""

import os
import pydoc
from unittest import mock

import tensorflow as tf

tf.flags.DEFINE_string("corpus_name", None, "Of the run.")
tf.flags.DEFINE_bool("corpus_quiet", False, "Whether to log.")
tf.app.flags.DEFINE_integer("corpus_steps", 10, "How long to train.")
tf.app.flags.DEFINE_float("corpus_rate", 0.5, "Of learning.")
tf.app.flags.DEFINE_string("corpus_folder", "runs", "For checkpoints.")
FLAGS = tf.app.flags.FLAGS


def is_dense(x):
    return type(x) is tf.Tensor


class PlatformTest(tf.test.TestCase):
    def test_flags_are_parsed(self):
        FLAGS(["train", "--corpus_steps=3", "--corpus_quiet", "--corpus_name=a"])
        tf.flags.mark_flag_as_required("corpus_name")
        self.assertEqual(
            [3, 0.5, True], [FLAGS.corpus_steps, FLAGS.corpus_rate, FLAGS.corpus_quiet]
        )

    def test_verbosity_filters_the_log(self):
        self.addCleanup(tf.logging.set_verbosity, tf.logging.INFO)
        with mock.patch.object(tf.get_logger(), "handle") as handle:
            tf.logging.set_verbosity(tf.logging.ERROR)
            tf.logging.info("hidden")
            tf.logging.warning("hidden")
            tf.logging.fatal("step %d", 3)
        told = [call[0][0].getMessage() for call in handle.call_args_list]
        self.assertEqual([False, True], ["hidden" in told, "step 3" in told])

    def test_folders(self):
        folder = os.path.join(tf.test.get_temp_dir(), "a", "b")
        tf.gfile.MakeDirs(folder)
        self.assertTrue(tf.gfile.Exists(folder))

    def test_a_function_is_patched_by_its_name(self):
        with mock.patch("tensorflow.gfile.Exists", return_value=True):
            self.assertTrue(tf.gfile.Exists("nowhere"))

    def test_text_and_bytes(self):
        self.assertEqual("é", tf.compat.as_text(tf.compat.as_bytes("é")))
        self.assertIsInstance(3, tf.compat.integral_types)

    def test_an_optimizer_by_its_kind(self):
        kind = "RMSProp"
        self.assertIsInstance(getattr(tf.train, kind + "Optimizer")(0.1), tf.train.Optimizer)

    def test_a_class_by_its_path(self):
        path = "tensorflow.train." + "AdamOptimizer"
        self.assertEqual("Adam", pydoc.locate(path)().get_name())

    def test_the_type_of_a_tensor(self):
        self.assertTrue(is_dense(tf.placeholder(tf.float32)))
