"""Calls that get a TensorFlow 2 function in place of the old one still give the old values."""
import numpy as np
import tensorflow as tf

GRID = np.arange(16, dtype=np.float32).reshape([1, 4, 4, 1])
ONES = np.ones([2, 2, 1, 1], np.float32)


class SameResultsTest(tf.test.TestCase):

    def check(self, *pairs):
        for got, expected in pairs:
            self.assertAllClose(np.ravel(self.evaluate(got)), expected)

    def test_permuted_positions(self):
        x = tf.constant([[1, 9], [7, 2]])
        self.check(
            (tf.argmin(x, 1, "least"), [0, 1]),
            (tf.arg_max(x, 0, tf.int32), [1, 0]),
            (tf.boolean_mask(x, [False, True], "mask", 1), [9, 2]),
            (tf.gather(x, [1], None, "column", 1), [9, 2]),
            (tf.gather_nd(x, [[1], [0]], "each", 1), [9, 7]),
            (tf.pad([1], [[1, 0]], "CONSTANT", "pad", 5), [5, 1]),
            (tf.transpose(x, [1, 0], "flip"), [1, 7, 9, 2]),
            (tf.confusion_matrix([0, 1], [1, 1], 2, tf.int32, "c", [2, 3]), [0, 2, 0, 3]),
            (tf.nn.in_top_k([[0.1, 0.9], [0.8, 0.2]], [1, 1], 1), [True, False]),
            (tf.shape(tf.random_poisson([1.0, 2.0], [3])), [3, 2]),
            (tf.strings.length("é", "length", "UTF8_CHAR"), [1]),
        )

    def test_renamed_keywords(self):
        x = tf.constant([[3.0, 4.0], [0.0, 2.0]])
        self.check(
            (tf.count_nonzero(input_tensor=x, reduction_indices=1), [2, 1]),
            (tf.shape(tf.norm(x, axis=1, keep_dims=True)), [2, 1]),
            (tf.shape(tf.expand_dims(x, dim=1)), [2, 1, 2]),
            (tf.nn.softmax(tf.zeros([4, 2]), dim=0)[0], [0.25, 0.25]),
            (tf.nn.moments(x, [0], keep_dims=True)[1], [2.25, 1.0]),
            (tf.reverse_sequence(x, [2, 1], seq_dim=1), [4, 3, 0, 2]),
            (tf.zeros_like(tensor=x), [0, 0, 0, 0]),
            (tf.decode_raw(bytes=b"\1\2", out_type=tf.uint8), [1, 2]),
        )

    def test_windows(self):
        window, step = [1, 2, 2, 1], [1, 1, 1, 1]
        self.check(
            (tf.nn.max_pool(value=GRID, ksize=window, strides=window, padding="VALID"),
             [5, 7, 13, 15]),
            (tf.nn.avg_pool(GRID, window, window, "VALID"), [2.5, 4.5, 10.5, 12.5]),
            (tf.nn.pool(GRID, [2, 2], "MAX", "VALID", [2, 2]), [10, 11, 14, 15]),
            (tf.nn.convolution(GRID, ONES, "VALID", [2, 2]), [10, 18, 42, 50]),
            (tf.nn.depthwise_conv2d(GRID, ONES, step, "VALID", [2, 2]), [20, 24, 36, 40]),
            (tf.nn.conv1d(value=GRID[0, :1], filters=ONES[0], stride=2, padding="VALID"), [1, 5]),
        )

    def test_third_argument_of_variable_is_its_collections(self):
        steps = tf.Variable(0, False, [tf.GraphKeys.LOCAL_VARIABLES])
        self.assertEqual([v.name for v in tf.local_variables()], [steps.name])

    def test_lists_of_one_are_unwrapped(self):
        picked = tf.cond(tf.constant(True), lambda: [tf.constant(1)], lambda: [tf.constant(2)])
        counted = tf.while_loop(lambda i: i < 3, lambda i: i + 1, [tf.constant(0)])
        self.check((picked + counted, [4]), (tf.constant([1, 2], shape=[3]), [1, 2, 2]))
