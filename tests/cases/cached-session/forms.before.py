import tensorflow as tf


class FormsTest(tf.test.TestCase):

    def test_cached(self):
        with self.test_session() as sess, self.test_session(None):
            sess.run(tf.constant(1))

    def test_fresh(self):
        with self.test_session(graph=tf.Graph()), self.test_session(tf.Graph()):
            pass

    def test_only_config(this):
        with this.test_session(config=tf.ConfigProto()):
            pass
