import batching
import numpy as np
import tensorflow as tf


class BatchingTest(tf.test.TestCase):
    def test_whole_numbers_divide_without_a_rest(self):
        self.assertEqual(3, batching.count_batches(range(8), 3))

    def test_floats_divide_as_ever(self):
        self.assertEqual(3.5, 7.0 / len("ab"))

    def test_arrays_of_whole_numbers(self):
        self.assertAllEqual([0, 1], np.array([1, 3]) / 2)

    def test_tensors_of_whole_numbers(self):
        with self.test_session():
            self.assertAllEqual([3, -4], (tf.constant([7, -7]) / 2).eval())

    def test_half_of_a_width(self):
        self.assertEqual([2], tf.zeros([5 / 2]).get_shape().as_list())

    def test_batches_are_fed(self):
        fed = tf.placeholder(tf.int32, [None])
        with self.test_session() as sess:
            sums = [sess.run(tf.reduce_sum(fed), {fed: b}) for b in batching.batches(range(5), 2)]
        print "sums", sums
        self.assertEqual([1, 5, 4], sums)

    def test_map_gives_a_list(self):
        with self.test_session() as sess:
            self.assertEqual([1, 4], sess.run(map(tf.square, [1, 2])))

    def test_ranges_can_be_joined(self):
        turned = tf.transpose(tf.zeros([1, 2, 3]), range(1, 3) + [0])
        self.assertEqual([2, 3, 1], turned.get_shape().as_list())

    def test_the_commonest_word_is_first(self):
        words = batching.vocabulary({"a": 1, "b": 5})
        self.assertEqual(0, words["b"])
        self.assertTrue(words.has_key("a"))

    def test_halves_round_away_from_zero(self):
        self.assertEqual([1, 3], [round(0.5), round(2.5)])

    def test_reduce_is_built_in(self):
        with self.test_session():
            self.assertEqual(24, reduce(tf.multiply, [2, 3, 4]).eval())

    def test_a_pickled_copy(self):
        self.assertEqual({"rows": 10L}, batching.copied({"rows": 10}))

    def test_errors(self):
        self.assertRaises(ValueError, batching.width_of, 3)
