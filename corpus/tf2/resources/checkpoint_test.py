"""Saving and restoring with tf.train.Saver."""

import os
import sys
import tempfile

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_c67e51_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class SaverTest(tf.test.TestCase):
    def setUp(self):
        super(SaverTest, self).setUp()
        self.folder = tempfile.mkdtemp(dir=self.get_temp_dir())
        self.prefix = os.path.join(self.folder, "model")

    def _save(self, **values):
        with self.session(graph=tf.Graph(), use_gpu=False) as sess:
            for name, value in sorted(values.items()):
                tf.compat.v1.Variable(value, name=name)
            self.evaluate(tf.compat.v1.global_variables_initializer())
            tf.compat.v1.train.Saver().save(sess, self.prefix)

    def testRestoreIntoANewGraph(self):
        self._save(kernel=[[1.0, 2.0]])
        with self.session(graph=tf.Graph(), use_gpu=False) as sess:
            kernel = tf.compat.v1.get_variable("kernel", [1, 2])
            tf.compat.v1.train.Saver().restore(sess, self.prefix)
            self.assertAllEqual([[1.0, 2.0]], self.evaluate(kernel))

    def testRestoreUnderAnotherName(self):
        self._save(old_name=12)
        renamed = tf.compat.v1.Variable(0, name="new_name")
        with self.cached_session(use_gpu=False) as sess:
            tf.compat.v1.train.Saver({"old_name": renamed}).restore(sess, self.prefix)
            self.assertEqual(12, renamed.eval())
            with self.assertRaises(tf.errors.NotFoundError):
                tf.compat.v1.train.Saver().restore(sess, self.prefix)

    def testOnlyTheNewestAreKept(self):
        step = tf.compat.v1.Variable(0, name="step")
        advance = tf.compat.v1.assign_add(step, 10)
        saver = tf.compat.v1.train.Saver(max_to_keep=2)
        with self.cached_session(use_gpu=False) as sess:
            self.evaluate(step.initializer)
            for _ in range(3):
                saver.save(sess, self.prefix, global_step=self.evaluate(advance))
        kept = [os.path.basename(path) for path in saver.last_checkpoints]
        self.assertEqual(["model-20", "model-30"], kept)
        self.assertEqual(30, tf.train.load_variable(self.folder, "step"))

    def testReader(self):
        self._save(bias=[0.5, 1.5], count=3)
        reader = tf.compat.v1.train.NewCheckpointReader(
            tf.train.latest_checkpoint(self.folder))
        self.assertEqual({"bias": [2], "count": []}, reader.get_variable_to_shape_map())
        self.assertAllEqual([0.5, 1.5], reader.get_tensor("bias"))

    def testImportMetaGraph(self):
        self._save(scale=2.5)
        with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
            tf.compat.v1.train.import_meta_graph(self.prefix + ".meta").restore(
                sess, self.prefix)
            (scale,) = tf.compat.v1.global_variables()
            self.assertEqual(10.0, self.evaluate(scale * 4.0))


if __name__ == "__main__":
    tf.test.main()
