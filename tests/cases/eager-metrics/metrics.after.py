import tensorflow as tf


class MetricsTest(tf.test.TestCase):
    def test_batches_are_fed(self):
        accuracy = tf.keras.metrics.Accuracy()

        def compute_update(guesses):
            return accuracy(tf.constant([1, 2]), guesses)

        self.assertEqual(1.0, self.evaluate(compute_update(tf.constant([1, 2], tf.int32))))
        self.assertEqual(0.75, self.evaluate(compute_update(tf.constant([1, 0], tf.int32))))
        self.assertEqual(0.75, self.evaluate(accuracy.result()))

    def test_settings_and_weights(self):
        labels, scores = tf.constant([1, 1, 0]), tf.constant([0.9, 0.4, 0.7])
        missed = tf.keras.metrics.FalseNegatives(thresholds=[0.2, 0.5])
        self.assertAllEqual([0, 0], self.evaluate(missed.result()))
        # Missed at each threshold.
        update = missed(labels, scores, sample_weight=[1.0, 3.0, 1.0])
        self.assertAllEqual([0, 3], self.evaluate(update))
        self.assertAllEqual([0, 3], self.evaluate(missed.result()))

    def test_batches_come_from_a_queue(self):
        queue = tf.queue.FIFOQueue(4, tf.float32, shapes=[()])
        mean = tf.keras.metrics.Mean()
        queue.enqueue_many([[1.0, 2.0, 6.0]])
        for left in (3, 2, 1):
            self.assertEqual(left, self.evaluate(queue.size()))
            self.evaluate(mean(queue.dequeue()))
        self.assertEqual(3.0, self.evaluate(mean.result()))

    def test_update_gives_the_confusion_matrix(self):
        overlap = tf.keras.metrics.MeanIoU(num_classes=2)
        update = overlap.update_state(tf.constant([0, 1, 1]), tf.constant([0, 1, 0]))
        self.assertAllEqual([[1, 0], [1, 1]], self.evaluate(update))
        self.assertEqual(0.5, self.evaluate(overlap.result()))

    def test_one_threshold_gives_a_vector(self):
        labels, scores = tf.constant([1, 0]), tf.constant([0.9, 0.7])
        cuts = [0.5]
        found = tf.keras.metrics.TruePositives(thresholds=cuts)
        update = found(labels, scores)[None]
        self.assertAllEqual([1], self.evaluate(update))
        self.assertAllEqual([1], self.evaluate(found.result()[None]))
