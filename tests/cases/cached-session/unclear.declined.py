import tensorflow as tf


class ClashTest(tf.test.TestCase):

    def test_two_configs(self):
        with self.test_session(config=tf.ConfigProto()):  # finding
            pass
        with self.test_session():  # finding
            pass


class HelperTest(tf.test.TestCase):

    def open(self, graph=None):
        return self.test_session(graph=graph, use_gpu=True)  # finding

    def test_unpacked(self, **options):
        with self.test_session(**options):  # finding
            pass


class OwnMethodTest(tf.test.TestCase):

    def test_session(self):
        return open("log")

    def test_own(self):
        with self.test_session():
            pass


class Browser:

    def visit(self):
        return self.test_session()
