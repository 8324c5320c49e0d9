import tensorflow as tf


def largest(values, sess):
    return tf.reduce_max(values).eval(session=sess)


class HelpersTest(tf.test.TestCase):
    def total(self, sess, values):
        return sess.run(tf.reduce_sum(values))

    def test_both_helpers(self):
        with self.test_session() as sess:
            self.assertEqual(3, self.total(sess, [1, 2]))
            self.assertEqual(2, largest([1, 2], sess=sess))

    def test_looks_at_its_graph(self):  # stays
        with self.test_session() as sess:
            self.assertEqual(4, self.total(sess, [4]))
            self.assertFalse(sess.graph.finalized)
