import tensorflow as tf


class FormsTest(tf.test.TestCase):

    def test_cached(self):
        with self.cached_session() as sess, self.cached_session(None):
            sess.run(tf.constant(1))

    def test_fresh(self):
        with self.session(graph=tf.Graph()), self.session(tf.Graph()):
            pass

    def test_only_config(this):
        with this.cached_session(config=tf.ConfigProto()):
            pass
