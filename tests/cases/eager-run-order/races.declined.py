import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_reads_and_assigns(self):
        v = tf.Variable(1)
        with self.test_session() as sess:
            sess.run(v.initializer)
            sess.run([v * 2, tf.assign(v, 3)])

    def test_graph_wording(self):
        check = tf.Assert(tf.constant(False), ["no"])
        with self.test_session() as sess, self.assertRaisesOpError("assertion failed"):
            sess.run(check)
