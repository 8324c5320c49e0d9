import tensorflow as tf


class PlacementTest(tf.test.TestCase):

    def test_default_was_the_cpu(self):
        with self.test_session():
            self.assertEqual("/device:CPU:0", tf.constant(1).device)

    def test_chosen_already(self):
        with self.test_session(use_gpu=True):
            self.assertEqual("", tf.constant(1).device)

    def test_expected_error(self):
        with self.test_session(), self.assertRaisesOpError("indices"):
            tf.gather([1.0], [7]).eval()

    def test_built_outside(self):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            self.assertEqual(-1, sess.run(x, {x: -1}))
