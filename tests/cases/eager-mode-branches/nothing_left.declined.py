import tensorflow as tf


class ArmsTest(tf.test.TestCase):
    def test_only_in_a_graph(self):
        if not tf.executing_eagerly():
            self.assertEqual([], tf.get_default_graph().get_operations())

    def test_in_a_chain(self):
        if self.id() is None:
            return
        elif not tf.executing_eagerly():
            self.assertIsNone(tf.placeholder(tf.int32, [None]).shape.as_list()[0])
