"""Input pipelines built with the public API."""

import os

import numpy as np
import tensorflow as tf


class PipelineTest(tf.test.TestCase):
    def _drain(self, dataset):
        next_element = dataset.make_one_shot_iterator().get_next()
        elements = []
        with self.test_session() as sess:
            while True:
                try:
                    elements.append(sess.run(next_element))
                except tf.errors.OutOfRangeError:
                    return elements

    def test_flat_map(self):
        dataset = tf.data.Dataset.range(1, 4).flat_map(tf.data.Dataset.range)
        self.assertEqual([0, 0, 1, 0, 1, 2], self._drain(dataset))

    def test_interleave(self):
        dataset = tf.data.Dataset.from_tensor_slices([10, 20]).interleave(
            lambda n: tf.data.Dataset.from_tensors(n).repeat(3), cycle_length=2, block_length=2
        )
        self.assertEqual([10, 10, 20, 20, 10, 20], self._drain(dataset))

    def test_padded_batch(self):
        dataset = tf.data.Dataset.range(1, 4).map(lambda n: tf.fill([n], n))
        dataset = dataset.padded_batch(3, padded_shapes=[None])
        batch = dataset.make_one_shot_iterator().get_next()
        with tf.Session() as sess:
            self.assertAllEqual([[1, 0, 0], [2, 2, 0], [3, 3, 3]], sess.run(batch))

    def test_zip_of_dicts(self):
        features = tf.data.Dataset.from_tensor_slices({"x": [0.5, 1.5]})
        labels = tf.data.Dataset.from_tensor_slices(["no", "yes"])
        iterator = tf.data.Dataset.zip((features, labels)).make_one_shot_iterator()
        pair = iterator.get_next()
        with self.test_session() as sess:
            self.assertEqual(({"x": 0.5}, b"no"), sess.run(pair))
            self.assertEqual(({"x": 1.5}, b"yes"), sess.run(pair))

    def test_fed_arrays(self):
        rows = tf.placeholder(tf.float32, [None, 2])
        dataset = tf.data.Dataset.from_tensor_slices(rows).map(tf.reduce_sum)
        iterator = dataset.make_initializable_iterator()
        row_sum = iterator.get_next()
        with self.test_session() as sess:
            sess.run(iterator.initializer, {rows: np.arange(4).reshape(2, 2)})
            self.assertEqual(1.0, sess.run(row_sum))
            self.assertEqual(5.0, sess.run(row_sum))

    def test_records_on_disk(self):
        path = os.path.join(self.get_temp_dir(), "ages.tfrecord")
        with tf.python_io.TFRecordWriter(path) as writer:
            for age in [31, 4, 67]:
                feature = tf.train.Feature(int64_list=tf.train.Int64List(value=[age]))
                example = tf.train.Example(features=tf.train.Features(feature={"age": feature}))
                writer.write(example.SerializeToString())

        def parse(record):
            spec = {"age": tf.FixedLenFeature([], tf.int64)}
            return tf.parse_single_example(record, spec)["age"]

        self.assertEqual([31, 4, 67], self._drain(tf.data.TFRecordDataset(path).map(parse)))

    def test_text_lines(self):
        path = os.path.join(self.get_temp_dir(), "points.csv")
        with tf.gfile.GFile(path, "w") as out:
            out.write("x,y\n1,2.5\n3,\n")
        dataset = (
            tf.data.TextLineDataset(path)
            .skip(1)
            .map(lambda line: tf.decode_csv(line, [[0], [-1.0]]))
        )
        self.assertEqual([(1, 2.5), (3, -1.0)], self._drain(dataset))

    def test_error_in_one_element(self):
        dataset = tf.data.Dataset.from_tensor_slices(["1", "two", "3"])
        number = dataset.map(tf.string_to_number).make_one_shot_iterator().get_next()
        with self.test_session() as sess:
            self.assertEqual(1.0, sess.run(number))
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(number)
            self.assertEqual(3.0, sess.run(number))


if __name__ == "__main__":
    tf.test.main()
