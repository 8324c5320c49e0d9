"""The sleep transformation, and cancelling a run that is blocked."""

import os
import sys
import time

from tensorflow.python.data.experimental.ops import testing as sleep
from tensorflow.python.data.kernel_tests import test_base
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.ops import data_flow_ops
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_931304_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class SleepTest(test_base.DatasetTestBase):
    def testEachElementWaits(self):
        pause_us = 5000
        dataset = dataset_ops.Dataset.range(4).apply(sleep.sleep(pause_us))
        iterator = dataset_ops.make_initializable_iterator(dataset)
        next_element = iterator.get_next()
        with self.cached_session(use_gpu=False):
            self.evaluate(iterator.initializer)
            started = time.time()
            for i in range(4):
                self.assertEqual(i, self.evaluate(next_element))
            waited_long_enough = time.time() - started >= 4 * pause_us / 1e6
            self.assertTrue(waited_long_enough)
            with self.assertRaises(errors.OutOfRangeError):
                self.evaluate(next_element)

    def testPrefetchKeepsOrder(self):
        dataset = dataset_ops.Dataset.range(5).apply(sleep.sleep(100)).prefetch(2)
        self.assertDatasetProduces(dataset.batch(2), [[0, 1], [2, 3], [4]])


@_tf1_graph_mode_class()
class CancellationTest(test_base.DatasetTestBase):
    def testCloseCancelsBlockedMap(self):
        queue = data_flow_ops.FIFOQueue(2, dtypes.int64, shapes=[[]])
        dataset = dataset_ops.Dataset.range(3).map(lambda n: n + queue.dequeue())
        iterator = dataset_ops.make_initializable_iterator(dataset)
        get_next = iterator.get_next()
        with self.cached_session(use_gpu=False) as sess:
            self.evaluate(iterator.initializer)
            self.evaluate(queue.enqueue(40))
            self.assertEqual(40, self.evaluate(get_next))

            def close_soon():
                time.sleep(1.0)
                sess.close()

            closer = self.checkedThread(close_soon)
            closer.start()
            # The queue is empty now, so only the close can end this run.
            with self.assertRaises(errors.CancelledError):
                self.evaluate(get_next)
            closer.join()

    def testBlockedReaderInCheckedThread(self):
        queue = data_flow_ops.FIFOQueue(1, dtypes.int32, shapes=[[]])
        take = queue.dequeue()
        with self.cached_session(use_gpu=False) as sess:
            self.evaluate(queue.enqueue(5))
            self.assertEqual(5, self.evaluate(take))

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
