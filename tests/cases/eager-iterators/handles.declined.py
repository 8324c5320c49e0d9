import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_string_handle(self):
        iterator = tf.data.Dataset.range(2).make_one_shot_iterator()
        with self.test_session() as sess:
            self.assertTrue(sess.run(iterator.string_handle()))

    def test_two_reads_in_one_run(self):
        iterator = tf.data.Dataset.range(2).make_one_shot_iterator()
        with self.test_session() as sess:
            self.assertEqual(1, sum(sess.run([iterator.get_next(), iterator.get_next()])))
