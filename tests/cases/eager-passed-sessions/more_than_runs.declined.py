import tensorflow as tf


def count_ops(sess):
    return len(sess.graph.get_operations())


def fetch(sess, tensor):
    return sess.run(tensor)


def total(sess, values):
    return sess.run(tf.reduce_sum(values))


class HelpersTest(tf.test.TestCase):
    def test_helper_reads_the_graph(self):
        with self.test_session() as sess:
            self.assertEqual(0, count_ops(sess))

    def test_another_session_is_the_default(self):
        with tf.Session() as outer, tf.Session():
            self.assertEqual(1, fetch(outer, tf.constant(1)))

    def test_helper_is_passed_on(self):
        with self.test_session() as sess:
            self.assertEqual(1, total(sess, [1]))
            self.assertEqual([2], list(map(total, [sess], [[2]])))
