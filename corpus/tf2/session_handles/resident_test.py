"""Tests for resident.py, whose `run` is not a session's."""

import tensorflow as tf

import resident
from _tf1_eb1e51_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class WorkspaceTest(tf.test.TestCase):
    def testPutAndRead(self):
        with self.cached_session(use_gpu=False) as sess:
            space = resident.Workspace(sess)
            self.assertAllEqual([[1.0, 2.0]], space.put([[1, 2]]).read())

    def testOperators(self):
        with self.cached_session(use_gpu=False) as sess:
            space = resident.Workspace(sess)
            x, y = space.put([1.0, 2.0]), space.put([10.0, 20.0])
            self.assertAllClose([11.0, 44.0], ((x + y) * x).read())

    def testRunChangesDtype(self):
        with self.cached_session(use_gpu=False) as sess:
            space = resident.Workspace(sess)
            smaller = space.run(tf.less, space.put([1.0, 5.0]), space.put(3.0))
            self.assertEqual(tf.bool, smaller.dtype)
            self.assertAllEqual([True, False], smaller.read())

    def testLoopBuildsOneOp(self):
        with self.cached_session(use_gpu=False) as sess:
            space = resident.Workspace(sess)
            older, newer = space.put(0, tf.int32), space.put(1, tf.int32)
            for _ in range(11):
                older, newer = newer, older + newer
            self.assertEqual(144, newer.read())
            self.assertEqual(1, space.ops_built)

    def testWorkspaceNamedLikeASession(self):
        with self.cached_session(use_gpu=False) as real:
            sess = resident.Workspace(real)
            matrix = sess.put([[1.0, 1.0], [0.0, 1.0]])
            squared = sess.run(tf.matmul, matrix, matrix)
            self.assertAllEqual([[1.0, 2.0], [0.0, 1.0]], squared.read())


if __name__ == "__main__":
    tf.test.main()
