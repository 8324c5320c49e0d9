"""Tests for boxes.py."""

import tensorflow as tf

import boxes

CORNERS = [[0.0, 0.0, 2.0, 2.0], [1.0, 1.0, 2.0, 4.0]]


class BoxesTest(tf.test.TestCase):
    def test_area(self):
        with self.test_session() as sess:
            self.assertAllClose([4.0, 3.0], sess.run(boxes.area(tf.constant(CORNERS))))

    def test_overlap(self):
        first = tf.constant(CORNERS)
        second = tf.constant([[1.0, 0.0, 3.0, 2.0], [5.0, 5.0, 6.0, 6.0]])
        ratio = boxes.overlap(first, second)
        with self.test_session() as sess:
            ratio_value = sess.run(ratio)
            self.assertAllClose([1.0 / 3, 0.0], ratio_value)

    def test_zero_small(self):
        kept = boxes.zero_small(tf.constant(CORNERS), 3.5)
        with self.test_session():
            self.assertAllEqual([CORNERS[0], [0, 0, 0, 0]], kept.eval())

    def test_static_count(self):
        self.assertEqual(2, boxes.count(tf.constant(CORNERS)))

    def test_dynamic_count(self):
        unknown = tf.placeholder(tf.float32, shape=(None, 4))
        with self.test_session() as sess:
            self.assertEqual(4, sess.run(boxes.count(unknown), {unknown: CORNERS * 2}))


if __name__ == "__main__":
    tf.test.main()
