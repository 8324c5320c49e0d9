import tensorflow as tf


class FormsTest(tf.test.TestCase):

    def test_cached(self):
        with self.cached_session(use_gpu=False) as sess, self.cached_session(
                None, use_gpu=False):
            sess.run(tf.constant(1))

    def test_fresh(self):
        with self.session(graph=tf.Graph(), use_gpu=False), self.session(
                tf.Graph()):
            pass

    def test_only_config(this):
        with this.cached_session(config=tf.ConfigProto()):
            pass
