"""Input pipelines built with the public API."""

import os
import sys

import numpy as np
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_931304_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class PipelineTest(tf.test.TestCase):
    def _drain(self, dataset):
        next_element = tf.compat.v1.data.make_one_shot_iterator(dataset).get_next()
        elements = []
        with self.cached_session(use_gpu=False):
            while True:
                try:
                    elements.append(self.evaluate(next_element))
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
        batch = tf.compat.v1.data.make_one_shot_iterator(dataset).get_next()
        with tf.compat.v1.Session():
            self.assertAllEqual([[1, 0, 0], [2, 2, 0], [3, 3, 3]], self.evaluate(batch))

    def test_zip_of_dicts(self):
        features = tf.data.Dataset.from_tensor_slices({"x": [0.5, 1.5]})
        labels = tf.data.Dataset.from_tensor_slices(["no", "yes"])
        iterator = tf.compat.v1.data.make_one_shot_iterator(tf.data.Dataset.zip((features, labels)))
        pair = iterator.get_next()
        with self.cached_session():
            self.assertEqual(({"x": 0.5}, b"no"), self.evaluate(pair))
            self.assertEqual(({"x": 1.5}, b"yes"), self.evaluate(pair))

    def test_fed_arrays(self):
        rows = tf.compat.v1.placeholder(tf.float32, [None, 2])
        dataset = tf.data.Dataset.from_tensor_slices(rows).map(tf.compat.v1.reduce_sum)
        iterator = tf.compat.v1.data.make_initializable_iterator(dataset)
        row_sum = iterator.get_next()
        with self.cached_session(use_gpu=False) as sess:
            sess.run(iterator.initializer, {rows: np.arange(4).reshape(2, 2)})
            self.assertEqual(1.0, self.evaluate(row_sum))
            self.assertEqual(5.0, self.evaluate(row_sum))

    def test_records_on_disk(self):
        path = os.path.join(self.get_temp_dir(), "ages.tfrecord")
        with tf.io.TFRecordWriter(path) as writer:
            for age in [31, 4, 67]:
                feature = tf.train.Feature(int64_list=tf.train.Int64List(value=[age]))
                example = tf.train.Example(features=tf.train.Features(feature={"age": feature}))
                writer.write(example.SerializeToString())

        def parse(record):
            spec = {"age": tf.io.FixedLenFeature([], tf.int64)}
            return tf.io.parse_single_example(record, spec)["age"]

        self.assertEqual([31, 4, 67], self._drain(tf.data.TFRecordDataset(path).map(parse)))

    def test_text_lines(self):
        path = os.path.join(self.get_temp_dir(), "points.csv")
        with tf.io.gfile.GFile(path, "w") as out:
            out.write("x,y\n1,2.5\n3,\n")
        dataset = (
            tf.data.TextLineDataset(path)
            .skip(1)
            .map(lambda line: tf.io.decode_csv(line, [[0], [-1.0]]))
        )
        self.assertEqual([(1, 2.5), (3, -1.0)], self._drain(dataset))

    def test_error_in_one_element(self):
        dataset = tf.data.Dataset.from_tensor_slices(["1", "two", "3"])
        number = tf.compat.v1.data.make_one_shot_iterator(
            dataset.map(tf.compat.v1.string_to_number)).get_next()
        with self.cached_session(use_gpu=False):
            self.assertEqual(1.0, self.evaluate(number))
            with self.assertRaises(tf.errors.InvalidArgumentError):
                self.evaluate(number)
            self.assertEqual(3.0, self.evaluate(number))


if __name__ == "__main__":
    tf.test.main()
