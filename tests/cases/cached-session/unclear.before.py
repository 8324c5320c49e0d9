import tensorflow as tf


class ClashTest(tf.test.TestCase):

    def test_two_configs(self):
        with self.test_session(config=tf.ConfigProto()):
            pass
        with self.test_session():
            pass


class HelperTest(tf.test.TestCase):

    def open(self, graph=None):
        return self.test_session(graph=graph, use_gpu=True)

    def test_unpacked(self, **options):
        with self.test_session(**options):
            tf.constant(1)
