import contextlib

import tensorflow as tf


class _tf1_graph_mode: ...


class DescribedTest(tf.test.TestCase):
    def test_types_of_the_next_element(self):
        dataset = tf.data.Dataset.from_tensor_slices(([1, 2], [[3.0], [4.0]]))
        iterator = iter(dataset)
        self.assertEqual(tf.int32, iterator.element_spec[0].dtype)
        self.assertEqual(
            [[], [1]],
            [part.shape.as_list() for part in iterator.element_spec])
        self.assertEqual(1, self.evaluate(next(iterator))[0])
        self.assertEqual(2, self.evaluate(next(iterator))[0])

    def test_types_of_the_iterator(self):
        iterator = iter(tf.data.Dataset.range(2))
        self.assertEqual(tf.int64, iterator.output_types)
        self.assertEqual(0, self.evaluate(next(iterator)))

    @_tf1_graph_mode()
    def test_described_before_it_is_fed(self):  # stays
        count = tf.compat.v1.placeholder(tf.int64, [])
        iterator = tf.compat.v1.data.make_initializable_iterator(
            tf.data.Dataset.range(count))
        item = iterator.get_next()
        self.assertEqual([], item.shape.as_list())
        with self.cached_session() as sess:
            sess.run(iterator.initializer, {count: 2})
            self.assertEqual(0, self.evaluate(item))
