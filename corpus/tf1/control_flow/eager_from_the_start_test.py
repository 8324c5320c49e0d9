"""A file that switched eager execution on."""

import tensorflow as tf

tf.enable_eager_execution()


class EagerFromTheStartTest(tf.test.TestCase):
    def test_values_are_at_hand(self):
        self.assertEqual(0, tf.log(1.0).numpy())

    def test_a_dataset_is_iterated(self):
        self.assertEqual([0, 1], [each.numpy() for each in tf.data.Dataset.range(2)])

    def test_a_variable_changes_at_once(self):
        count = tf.Variable(1)
        tf.assign_add(count, 2)
        self.assertEqual(3, count.numpy())
