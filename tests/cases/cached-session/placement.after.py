import tensorflow as tf


class PlacementTest(tf.test.TestCase):

    def test_default_was_the_cpu(self):
        with self.cached_session(use_gpu=False):
            self.assertEqual("/device:CPU:0", tf.constant(1).device)

    def test_chosen_already(self):
        with self.cached_session(use_gpu=True):
            self.assertEqual("", tf.constant(1).device)
