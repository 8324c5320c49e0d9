import tensorflow as tf


class MetricsTest(tf.test.TestCase):
    def test_batches_are_fed(self):
        guesses = tf.placeholder(tf.int32, [2])
        accuracy, update = tf.metrics.accuracy(tf.constant([1, 2]), guesses)
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            self.assertEqual(1.0, sess.run(update, {guesses: [1, 2]}))
            self.assertEqual(0.75, sess.run(update, {guesses: [1, 0]}))
            self.assertEqual(0.75, accuracy.eval())

    def test_settings_and_weights(self):
        labels, scores = tf.constant([1, 1, 0]), tf.constant([0.9, 0.4, 0.7])
        # Missed at each threshold.
        missed, update = tf.metrics.false_negatives_at_thresholds(
            predictions=scores, labels=labels, thresholds=[0.2, 0.5], weights=[1.0, 3.0, 1.0]
        )
        with self.test_session():
            tf.local_variables_initializer().run()
            self.assertAllEqual([0, 0], missed.eval())
            self.assertAllEqual([0, 3], update.eval())
            self.assertAllEqual([0, 3], missed.eval())

    def test_batches_come_from_a_queue(self):
        queue = tf.FIFOQueue(4, tf.float32, shapes=[()])
        fill = queue.enqueue_many([[1.0, 2.0, 6.0]])
        size = queue.size()
        mean, update = tf.metrics.mean(queue.dequeue())
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            fill.run()
            for left in (3, 2, 1):
                self.assertEqual(left, size.eval())
                sess.run(update)
            self.assertEqual(3.0, sess.run(mean))

    def test_update_gives_the_confusion_matrix(self):
        overlap, update = tf.metrics.mean_iou(tf.constant([0, 1, 1]), tf.constant([0, 1, 0]), 2)
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            self.assertAllEqual([[1, 0], [1, 1]], sess.run(update))
            self.assertEqual(0.5, sess.run(overlap))

    def test_one_threshold_gives_a_vector(self):
        labels, scores = tf.constant([1, 0]), tf.constant([0.9, 0.7])
        cuts = [0.5]
        found, update = tf.metrics.true_positives_at_thresholds(labels, scores, cuts)
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            self.assertAllEqual([1], sess.run(update))
            self.assertAllEqual([1], sess.run(found))
