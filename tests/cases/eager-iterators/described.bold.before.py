import tensorflow as tf


class DescribedTest(tf.test.TestCase):
    def test_types_of_the_next_element(self):
        dataset = tf.data.Dataset.from_tensor_slices(([1, 2], [[3.0], [4.0]]))
        item = dataset.make_one_shot_iterator().get_next()
        self.assertEqual(tf.int32, item[0].dtype)
        self.assertEqual([[], [1]], [part.shape.as_list() for part in item])
        with self.test_session() as sess:
            self.assertEqual(1, sess.run(item)[0])
            self.assertEqual(2, sess.run(item)[0])

    def test_types_of_the_iterator(self):
        iterator = tf.data.Dataset.range(2).make_one_shot_iterator()
        self.assertEqual(tf.int64, iterator.output_types)
        with self.test_session() as sess:
            self.assertEqual(0, sess.run(iterator.get_next()))

    def test_described_before_it_is_fed(self):  # stays
        count = tf.placeholder(tf.int64, [])
        iterator = tf.data.Dataset.range(count).make_initializable_iterator()
        item = iterator.get_next()
        self.assertEqual([], item.shape.as_list())
        with self.test_session() as sess:
            sess.run(iterator.initializer, {count: 2})
            self.assertEqual(0, sess.run(item))
