import tensorflow as tf


class OwnMethodTest(tf.test.TestCase):

    def test_session(self):
        return open("log")

    def test_own(self):
        with self.test_session():
            pass


class Browser:

    def visit(self):
        return self.test_session()
