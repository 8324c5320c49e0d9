"""The sleep transformation, and cancelling a run that is blocked."""

import time

from tensorflow.python.data.experimental.ops import sleep
from tensorflow.python.data.kernel_tests import test_base
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.ops import data_flow_ops
from tensorflow.python.platform import test


class SleepTest(test_base.DatasetTestBase):
    def testEachElementWaits(self):
        pause_us = 5000
        dataset = dataset_ops.Dataset.range(4).apply(sleep.sleep(pause_us))
        iterator = dataset.make_initializable_iterator()
        next_element = iterator.get_next()
        with self.test_session() as sess:
            sess.run(iterator.initializer)
            started = time.time()
            for i in range(4):
                self.assertEqual(i, sess.run(next_element))
            waited_long_enough = time.time() - started >= 4 * pause_us / 1e6
            self.assertTrue(waited_long_enough)
            with self.assertRaises(errors.OutOfRangeError):
                sess.run(next_element)

    def testPrefetchKeepsOrder(self):
        dataset = dataset_ops.Dataset.range(5).apply(sleep.sleep(100)).prefetch(2)
        self.assertDatasetProduces(dataset.batch(2), [[0, 1], [2, 3], [4]])


class CancellationTest(test_base.DatasetTestBase):
    def testCloseCancelsBlockedMap(self):
        queue = data_flow_ops.FIFOQueue(2, dtypes.int64, shapes=[[]])
        dataset = dataset_ops.Dataset.range(3).map(lambda n: n + queue.dequeue())
        iterator = dataset.make_initializable_iterator()
        get_next = iterator.get_next()
        with self.test_session() as sess:
            sess.run(iterator.initializer)
            sess.run(queue.enqueue(40))
            self.assertEqual(40, sess.run(get_next))

            def close_soon():
                time.sleep(1.0)
                sess.close()

            closer = self.checkedThread(close_soon)
            closer.start()
            # The queue is empty now, so only the close can end this run.
            with self.assertRaises(errors.CancelledError):
                sess.run(get_next)
            closer.join()

    def testBlockedReaderInCheckedThread(self):
        queue = data_flow_ops.FIFOQueue(1, dtypes.int32, shapes=[[]])
        take = queue.dequeue()
        with self.test_session() as sess:
            sess.run(queue.enqueue(5))
            self.assertEqual(5, sess.run(take))

            def read():
                with self.assertRaises(errors.CancelledError):
                    sess.run(take)

            reader = self.checkedThread(target=read)
            reader.start()
            time.sleep(1.0)
            sess.close()
            reader.join()


if __name__ == "__main__":
    test.main()
