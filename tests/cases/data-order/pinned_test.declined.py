import tensorflow as tf


class OrderTest(tf.test.TestCase):
    def test_epochs(self):
        digits = tf.data.TextLineDataset("digits").shuffle(10, seed=1).repeat()
        self.evaluate(digits.make_one_shot_iterator().get_next())
