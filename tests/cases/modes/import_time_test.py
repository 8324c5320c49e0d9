"""Tensors from a library's import, and from a class body."""
import unittest

import tensorflow as tf

import shelves

SPAN = shelves.LIMITS[1] - shelves.LIMITS[0]
TEXT = tf.constant("""a
b""")


class ImportTimeTest(unittest.TestCase):
    HALF = tf.constant(0.5)

    def test_library_constant(self):
        with tf.Session() as sess:
            self.assertEqual(4, sess.run(SPAN))
            self.assertEqual(b"a\nb", sess.run(TEXT))

    def test_class_constant(self):
        with tf.Session() as sess:
            self.assertEqual(1.0, sess.run(self.HALF * 2))
