import tensorflow as tf


def _tf1_on_cpu(open_session):
    """A session method of `tf.test.TestCase`, with its old defaults."""

    def opened(graph=None, config=None, use_gpu=False, force_gpu=False):
        return open_session(graph, config, use_gpu, force_gpu)

    return opened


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
        with _tf1_on_cpu(self.test_session)(**options):
            tf.constant(1)
