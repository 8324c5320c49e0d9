import tensorflow as tf
from elsewhere import UnseenTest


class OtherSessionsTest(tf.test.TestCase):

    def test_not_the_default(self, x, other):
        with tf.Session() as outer:
            with other.as_default():
                outer.run(x)
            self.checkedThread(lambda: outer.run(x)).start()
            outer.run(x, options=tf.RunOptions())
            outer.run(*x)

    def test_never_the_default(self, x):
        sess = tf.Session()
        sess.run(x)

    def test_may_be_rebound(self, x, other):
        with tf.Session() as sess:
            if other:
                sess = other
            sess.run(x)

    @staticmethod
    def total(x):
        with tf.Session() as sess:
            return sess.run(x)


class OwnEvaluateTest(tf.test.TestCase):

    def evaluate(self, x):
        with tf.Session() as sess:
            return sess.run(x)


class MayOverrideTest(UnseenTest):

    def test_base_is_out_of_sight(self, x):
        with tf.Session() as sess:
            sess.run(x)
