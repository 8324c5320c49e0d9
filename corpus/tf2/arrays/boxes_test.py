"""Tests for boxes.py."""

import tensorflow as tf

import boxes
from _tf1_5f21e2_support import _tf1_graph_mode_class

CORNERS = [[0.0, 0.0, 2.0, 2.0], [1.0, 1.0, 2.0, 4.0]]


@_tf1_graph_mode_class()
class BoxesTest(tf.test.TestCase):
    def test_area(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose([4.0, 3.0],
                                self.evaluate(boxes.area(tf.constant(CORNERS))))

    def test_overlap(self):
        first = tf.constant(CORNERS)
        second = tf.constant([[1.0, 0.0, 3.0, 2.0], [5.0, 5.0, 6.0, 6.0]])
        ratio = boxes.overlap(first, second)
        with self.cached_session(use_gpu=False):
            ratio_value = self.evaluate(ratio)
            self.assertAllClose([1.0 / 3, 0.0], ratio_value)

    def test_zero_small(self):
        kept = boxes.zero_small(tf.constant(CORNERS), 3.5)
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([CORNERS[0], [0, 0, 0, 0]], kept.eval())

    def test_static_count(self):
        self.assertEqual(2, boxes.count(tf.constant(CORNERS)))

    def test_dynamic_count(self):
        unknown = tf.compat.v1.placeholder(tf.float32, shape=(None, 4))
        with self.cached_session(use_gpu=False) as sess:
            self.assertEqual(4, sess.run(boxes.count(unknown), {unknown: CORNERS * 2}))


if __name__ == "__main__":
    tf.test.main()
