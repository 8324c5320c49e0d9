import tensorflow as tf


class Checks:
    def test_value(self):
        with self.cached_session() as sess:
            self.assertEqual(self.expected, sess.run(self.total))

    def test_its_graph(self):  # stays
        with self.cached_session() as sess:
            self.assertIs(sess.graph, self.total.graph)
            self.assertEqual(self.expected, sess.run(self.total))


class SumTest(Checks, tf.test.TestCase):
    def setUp(self):
        super().setUp()
        self.total, self.expected = tf.add(1, 2), 3
        self.undone = []
        self.addCleanup(self.undone.append, True)

    def test_set_up_is_fresh(self):  # stays
        with self.cached_session() as sess:
            self.assertFalse(sess.graph.finalized or self.undone)
