"""Where session handles live, and when they go."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_eb1e51_support import _tf1_graph_mode_class


def two_cpus():
    return tf.compat.v1.ConfigProto(device_count={"CPU": 2})


def device_of(stored):
    """The device of a handle, whose name ends in `;<device>`."""
    return tf.compat.v1.DeviceSpec.from_string(stored.handle.split(";")[-1])


@_tf1_graph_mode_class()
class HandleDeletionTest(tf.test.TestCase):
    def testDelete(self):
        with self.cached_session(use_gpu=False) as sess:
            stored = self.evaluate(
                tf.compat.v1.get_session_handle(tf.constant([3, 4]) * 5))
            name = stored.handle
            slot, value = tf.compat.v1.get_session_tensor(name, tf.int32)
            self.assertAllEqual([15, 20], sess.run(value, {slot: name}))
            stored.delete()
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(value, {slot: name})

    def testDeleteRawHandle(self):
        with self.cached_session(use_gpu=False) as sess:
            raw = self.evaluate(
                tf.compat.v1.get_session_handle(tf.constant(6) + 1)).get_raw_handle()
            read_slot, value = tf.compat.v1.get_session_tensor(raw, tf.int32)
            delete_slot, delete = tf.compat.v1.delete_session_tensor(raw)
            self.assertEqual(7, sess.run(value, feed_dict={read_slot: raw}))
            sess.run(delete, feed_dict={delete_slot: raw})
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(value, feed_dict={read_slot: raw})

    def testDroppedHandlesAreCollected(self):
        with self.cached_session(use_gpu=False) as sess:
            state = self.evaluate(tf.compat.v1.get_session_handle(tf.constant(0.0)))
            first_name = state.handle
            slot, value = tf.compat.v1.get_session_tensor(first_name, tf.float32)
            step = tf.compat.v1.get_session_handle(value + 0.5)
            # The session frees dropped handles ten at a time.
            for _ in range(25):
                state = sess.run(step, feed_dict={slot: state.handle})
            self.assertEqual(12.5, state.eval())
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(value, feed_dict={slot: first_name})

    def testHandleBelongsToItsSession(self):
        handle_op = tf.compat.v1.get_session_handle(tf.constant(11))
        with tf.compat.v1.Session() as owner, tf.compat.v1.Session() as stranger:
            raw = owner.run(handle_op).get_raw_handle()
            slot, value = tf.compat.v1.get_session_tensor(raw, tf.int32)
            self.assertEqual(11, owner.run(value, {slot: raw}))
            self.assertRaises(tf.errors.InvalidArgumentError, stranger.run, value, {slot: raw})


@_tf1_graph_mode_class()
class HandlePlacementTest(tf.test.TestCase):
    def testHandleStaysOnItsDevice(self):
        with tf.compat.v1.Session(config=two_cpus()):
            with tf.device("/cpu:1"):
                handle_op = tf.compat.v1.get_session_handle(tf.constant([1.0, 4.0]))
            stored = self.evaluate(handle_op)
            self.assertEqual(1, device_of(stored).device_index)
            self.assertAllEqual([1.0, 4.0], stored.eval())

    def testMoveBetweenDevices(self):
        with tf.compat.v1.Session(config=two_cpus()) as sess:
            with tf.device("/cpu:0"):
                first = self.evaluate(tf.compat.v1.get_session_handle(tf.constant(9.0)))
            slot, value = tf.compat.v1.get_session_tensor(first.handle, tf.float32)
            root = tf.sqrt(value)
            self.assertEqual(3.0, sess.run(root, feed_dict={slot: first.handle}))

            # A handle from another device is copied over before it is read.
            with tf.device("/cpu:1"):
                second = self.evaluate(
                    tf.compat.v1.get_session_handle(tf.constant(49.0)))
            self.assertEqual(7.0, sess.run(root, feed_dict={slot: second.handle}))

    def testHandlesFromSeveralDevices(self):
        with tf.compat.v1.Session(config=two_cpus()) as sess:
            feed, parts = {}, []
            for index, amount in enumerate([1.25, 2.5]):
                with tf.device("/cpu:%d" % index):
                    stored = self.evaluate(
                        tf.compat.v1.get_session_handle(tf.constant(amount)))
                self.assertEqual(index, device_of(stored).device_index)
                raw = stored.get_raw_handle()
                slot, part = tf.compat.v1.get_session_tensor(raw, tf.float32)
                feed[slot] = raw
                parts.append(part)
            self.assertEqual(3.75, sess.run(tf.add_n(parts), feed_dict=feed))

    def testMoveFromGpu(self):
        if not tf.test.is_gpu_available():
            self.skipTest("needs a GPU")
        with self.cached_session(use_gpu=True) as sess:
            with tf.device("/cpu:0"):
                on_host = self.evaluate(
                    tf.compat.v1.get_session_handle(tf.constant(2.0)))
            with tf.device("/gpu:0"):
                on_card = self.evaluate(
                    tf.compat.v1.get_session_handle(tf.constant(5.0)))
            slot, value = tf.compat.v1.get_session_tensor(on_host.handle, tf.float32)
            self.assertEqual(25.0, sess.run(tf.square(value), {slot: on_card.handle}))


if __name__ == "__main__":
    tf.test.main()
