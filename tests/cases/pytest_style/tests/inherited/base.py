import tensorflow as tf


class InASession:
    def setup_method(self):
        self.sess = tf.InteractiveSession(graph=tf.Graph())

    def teardown_method(self):
        self.sess.close()
