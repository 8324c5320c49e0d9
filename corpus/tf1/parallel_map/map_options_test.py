"""Parallel maps under the options and transformations that change their order or their end."""

import tensorflow as tf


class MapOptionsTest(tf.test.TestCase):
    def elements(self, dataset):
        element, found = dataset.make_one_shot_iterator().get_next(), []
        with self.test_session() as sess:
            while True:
                try:
                    found.append(sess.run(element).tolist())
                except tf.errors.OutOfRangeError:
                    return found

    def test_map_and_batch(self):
        fused = tf.contrib.data.map_and_batch(tf.square, 2, num_parallel_calls=2)
        self.assertEqual([[0, 1], [4]], self.elements(tf.data.Dataset.range(3).apply(fused)))

    def test_parallel_interleave_keeps_its_turns(self):
        mixed = tf.contrib.data.parallel_interleave(lambda n: tf.data.Dataset.range(n, n + 2), 2)
        self.assertEqual([0, 5, 1, 6], self.elements(tf.data.Dataset.range(0, 6, 5).apply(mixed)))

    def test_bad_elements_are_dropped(self):
        numbers = tf.data.Dataset.from_tensor_slices(["1", "x", "3"]).map(tf.string_to_number, 2)
        self.assertEqual([1, 3], self.elements(numbers.apply(tf.contrib.data.ignore_errors())))

    def test_without_tuning(self):
        options = tf.data.Options()
        options.experimental_optimization.autotune = False
        doubled = tf.data.Dataset.range(3).map(lambda n: 2 * n, 3).with_options(options)
        self.assertEqual([0, 2, 4], self.elements(doubled))

    def test_each_shuffled_epoch_is_whole(self):
        found = self.elements(tf.data.Dataset.range(4).shuffle(4, seed=1).repeat(2).map(tf.abs, 2))
        self.assertEqual([[0, 1, 2, 3]] * 2, [sorted(found[:4]), sorted(found[4:])])

    def test_python_in_several_threads(self):
        def tripled(n):
            return tf.py_func(lambda x: 3 * x, [n], tf.int64)

        self.assertEqual([0, 3, 6, 9], self.elements(tf.data.Dataset.range(4).map(tripled, 4)))

    def test_a_table_is_shared(self):
        table = tf.contrib.lookup.index_table_from_tensor(["a", "b"])
        words = tf.data.Dataset.from_tensors(["b", "z"]).map(table.lookup, 2)
        iterator = tf.data.Iterator.from_structure(words.output_types)
        with self.test_session() as sess:
            sess.run([tf.tables_initializer(), iterator.make_initializer(words)])
            self.assertAllEqual([1, -1], sess.run(iterator.get_next()))
