"""Input pipelines of queues, and the threads that fill them."""

import contextlib
import os

import tensorflow as tf


class RunnersTest(tf.test.TestCase):
    @contextlib.contextmanager
    def running(self):
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            coordinator = tf.train.Coordinator()
            threads = tf.train.start_queue_runners(sess, coordinator)
            try:
                yield sess
            finally:
                coordinator.request_stop()
                coordinator.join(threads)

    def file_with(self, name, content):
        path = os.path.join(self.get_temp_dir(), name)
        with tf.gfile.Open(path, "wb") as file:
            file.write(content)
        return tf.train.string_input_producer([path], shuffle=False)

    def test_epochs_end(self):
        name = tf.train.string_input_producer(["a", "b"], num_epochs=2, shuffle=False).dequeue()
        with self.running() as sess:
            self.assertEqual([b"a", b"b"] * 2, [sess.run(name) for _ in range(4)])
            with self.assertRaises(tf.errors.OutOfRangeError):
                sess.run(name)

    def test_slices_stay_together(self):
        pair = tf.train.slice_input_producer([[1, 2], [10, 20]], shuffle=False)
        with self.running() as sess:
            self.assertEqual([[1, 10], [2, 20]], [sess.run(pair) for _ in range(2)])

    def test_batches_run_across_epochs(self):
        number = tf.train.range_input_producer(3, shuffle=False).dequeue()
        batch = tf.train.batch([number], 2)
        with self.running() as sess:
            self.assertAllEqual([[0, 1], [2, 0]], [sess.run(batch) for _ in range(2)])

    def test_a_smaller_last_batch(self):
        number = tf.train.range_input_producer(3, num_epochs=1, shuffle=False).dequeue()
        batch = tf.train.batch([number], 2, allow_smaller_final_batch=True)
        with self.running() as sess:
            self.assertEqual([2, 1], [len(sess.run(batch)) for _ in range(2)])

    def test_rows_are_padded(self):
        length = tf.train.range_input_producer(3, shuffle=False).dequeue()
        batch = tf.train.batch([tf.ones([length], tf.int32)], 3, dynamic_pad=True)
        with self.running() as sess:
            self.assertAllEqual([[0, 0], [1, 0], [1, 1]], sess.run(batch))

    def test_a_shuffled_epoch_loses_nothing(self):
        numbers = tf.train.range_input_producer(6, num_epochs=1, seed=5).dequeue_many(6)
        with self.running() as sess:
            self.assertAllEqual(range(6), sorted(sess.run(numbers)))

    def test_lines_of_a_table(self):
        _, line = tf.TextLineReader(skip_header_lines=1).read(self.file_with("t", b"a,b\n1,\n"))
        row = tf.decode_csv(line, [[0], [7]])
        with self.running() as sess:
            self.assertEqual([1, 7], sess.run(row))

    def test_records_of_one_length(self):
        _, record = tf.FixedLengthRecordReader(2).read(self.file_with("r", b"\1\2\3\4"))
        pair = tf.decode_raw(record, tf.uint8)
        with self.running() as sess:
            self.assertAllEqual([[1, 2], [3, 4]], [sess.run(pair) for _ in range(2)])

    def test_a_whole_file(self):
        _, content = tf.WholeFileReader().read(self.file_with("w", b"all\nof it"))
        with self.running() as sess:
            self.assertEqual(b"all\nof it", sess.run(content))

    def test_sequence_examples(self):
        example = tf.train.SequenceExample()
        for word in (4, 2):
            example.feature_lists.feature_list["words"].feature.add().int64_list.value.append(word)
        path = os.path.join(self.get_temp_dir(), "sequences")
        with tf.python_io.TFRecordWriter(path) as writer:
            writer.write(example.SerializeToString())
        _, record = tf.TFRecordReader().read(tf.train.string_input_producer([path]))
        wanted = {"words": tf.FixedLenSequenceFeature([], tf.int64)}
        _, lists = tf.parse_single_sequence_example(record, sequence_features=wanted)
        with self.running() as sess:
            self.assertAllEqual([4, 2], sess.run(lists["words"]))

    def test_a_runner_of_ones_own(self):
        queue = tf.FIFOQueue(2, tf.int32, [()])
        tf.train.add_queue_runner(tf.train.QueueRunner(queue, [queue.enqueue(8)]))
        with self.running() as sess:
            self.assertAllEqual([8] * 3, sess.run(queue.dequeue_many(3)))

    def test_a_monitored_session_starts_them(self):
        number = tf.train.range_input_producer(2, shuffle=False).dequeue()
        with tf.train.SingularMonitoredSession() as sess:
            self.assertEqual([0, 1, 0], [sess.run(number) for _ in range(3)])
