import tensorflow as tf


def check(dtype):
    raise ValueError("Structure is a scalar but should not be")


class ErrorsTest(tf.test.TestCase):
    def test_same_words(self):
        with self.assertRaisesOpError("You must feed a value for placeholder"):
            self.evaluate(tf.placeholder(tf.int32))

    def test_written_for_both(self):
        with self.assertRaisesRegex(TypeError, "flat_sequence must be a sequence|Attempted to"):
            tf.nest.pack_sequence_as([1, 2], "ab")

    def test_own_message(self):
        self.assertRaisesRegex(ValueError, "is a scalar but", check, tf.int32)
