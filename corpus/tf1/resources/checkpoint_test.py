"""Saving and restoring with tf.train.Saver."""

import os
import tempfile

import tensorflow as tf


class SaverTest(tf.test.TestCase):
    def setUp(self):
        super(SaverTest, self).setUp()
        self.folder = tempfile.mkdtemp(dir=self.get_temp_dir())
        self.prefix = os.path.join(self.folder, "model")

    def _save(self, **values):
        with self.test_session(graph=tf.Graph()) as sess:
            for name, value in sorted(values.items()):
                tf.Variable(value, name=name)
            sess.run(tf.global_variables_initializer())
            tf.train.Saver().save(sess, self.prefix)

    def testRestoreIntoANewGraph(self):
        self._save(kernel=[[1.0, 2.0]])
        with self.test_session(graph=tf.Graph()) as sess:
            kernel = tf.get_variable("kernel", [1, 2])
            tf.train.Saver().restore(sess, self.prefix)
            self.assertAllEqual([[1.0, 2.0]], sess.run(kernel))

    def testRestoreUnderAnotherName(self):
        self._save(old_name=12)
        renamed = tf.Variable(0, name="new_name")
        with self.test_session() as sess:
            tf.train.Saver({"old_name": renamed}).restore(sess, self.prefix)
            self.assertEqual(12, renamed.eval())
            with self.assertRaises(tf.errors.NotFoundError):
                tf.train.Saver().restore(sess, self.prefix)

    def testOnlyTheNewestAreKept(self):
        step = tf.Variable(0, name="step")
        advance = tf.assign_add(step, 10)
        saver = tf.train.Saver(max_to_keep=2)
        with self.test_session() as sess:
            sess.run(step.initializer)
            for _ in range(3):
                saver.save(sess, self.prefix, global_step=sess.run(advance))
        kept = [os.path.basename(path) for path in saver.last_checkpoints]
        self.assertEqual(["model-20", "model-30"], kept)
        self.assertEqual(30, tf.train.load_variable(self.folder, "step"))

    def testReader(self):
        self._save(bias=[0.5, 1.5], count=3)
        reader = tf.train.NewCheckpointReader(tf.train.latest_checkpoint(self.folder))
        self.assertEqual({"bias": [2], "count": []}, reader.get_variable_to_shape_map())
        self.assertAllEqual([0.5, 1.5], reader.get_tensor("bias"))

    def testImportMetaGraph(self):
        self._save(scale=2.5)
        with tf.Graph().as_default(), tf.Session() as sess:
            tf.train.import_meta_graph(self.prefix + ".meta").restore(sess, self.prefix)
            (scale,) = tf.global_variables()
            self.assertEqual(10.0, sess.run(scale * 4.0))


if __name__ == "__main__":
    tf.test.main()
