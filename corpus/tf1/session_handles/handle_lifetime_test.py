"""Where session handles live, and when they go."""

import tensorflow as tf


def two_cpus():
    return tf.ConfigProto(device_count={"CPU": 2})


def device_of(stored):
    """The device of a handle, whose name ends in `;<device>`."""
    return tf.DeviceSpec.from_string(stored.handle.split(";")[-1])


class HandleDeletionTest(tf.test.TestCase):
    def testDelete(self):
        with self.test_session() as sess:
            stored = sess.run(tf.get_session_handle(tf.constant([3, 4]) * 5))
            name = stored.handle
            slot, value = tf.get_session_tensor(name, tf.int32)
            self.assertAllEqual([15, 20], sess.run(value, {slot: name}))
            stored.delete()
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(value, {slot: name})

    def testDeleteRawHandle(self):
        with self.test_session() as sess:
            raw = sess.run(tf.get_session_handle(tf.constant(6) + 1)).get_raw_handle()
            read_slot, value = tf.get_session_tensor(raw, tf.int32)
            delete_slot, delete = tf.delete_session_tensor(raw)
            self.assertEqual(7, sess.run(value, feed_dict={read_slot: raw}))
            sess.run(delete, feed_dict={delete_slot: raw})
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(value, feed_dict={read_slot: raw})

    def testDroppedHandlesAreCollected(self):
        with self.test_session() as sess:
            state = sess.run(tf.get_session_handle(tf.constant(0.0)))
            first_name = state.handle
            slot, value = tf.get_session_tensor(first_name, tf.float32)
            step = tf.get_session_handle(value + 0.5)
            # The session frees dropped handles ten at a time.
            for _ in range(25):
                state = sess.run(step, feed_dict={slot: state.handle})
            self.assertEqual(12.5, state.eval())
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(value, feed_dict={slot: first_name})

    def testHandleBelongsToItsSession(self):
        handle_op = tf.get_session_handle(tf.constant(11))
        with tf.Session() as owner, tf.Session() as stranger:
            raw = owner.run(handle_op).get_raw_handle()
            slot, value = tf.get_session_tensor(raw, tf.int32)
            self.assertEqual(11, owner.run(value, {slot: raw}))
            self.assertRaises(tf.errors.InvalidArgumentError, stranger.run, value, {slot: raw})


class HandlePlacementTest(tf.test.TestCase):
    def testHandleStaysOnItsDevice(self):
        with tf.Session(config=two_cpus()) as sess:
            with tf.device("/cpu:1"):
                handle_op = tf.get_session_handle(tf.constant([1.0, 4.0]))
            stored = sess.run(handle_op)
            self.assertEqual(1, device_of(stored).device_index)
            self.assertAllEqual([1.0, 4.0], stored.eval())

    def testMoveBetweenDevices(self):
        with tf.Session(config=two_cpus()) as sess:
            with tf.device("/cpu:0"):
                first = sess.run(tf.get_session_handle(tf.constant(9.0)))
            slot, value = tf.get_session_tensor(first.handle, tf.float32)
            root = tf.sqrt(value)
            self.assertEqual(3.0, sess.run(root, feed_dict={slot: first.handle}))

            # A handle from another device is copied over before it is read.
            with tf.device("/cpu:1"):
                second = sess.run(tf.get_session_handle(tf.constant(49.0)))
            self.assertEqual(7.0, sess.run(root, feed_dict={slot: second.handle}))

    def testHandlesFromSeveralDevices(self):
        with tf.Session(config=two_cpus()) as sess:
            feed, parts = {}, []
            for index, amount in enumerate([1.25, 2.5]):
                with tf.device("/cpu:%d" % index):
                    stored = sess.run(tf.get_session_handle(tf.constant(amount)))
                self.assertEqual(index, device_of(stored).device_index)
                raw = stored.get_raw_handle()
                slot, part = tf.get_session_tensor(raw, tf.float32)
                feed[slot] = raw
                parts.append(part)
            self.assertEqual(3.75, sess.run(tf.add_n(parts), feed_dict=feed))

    def testMoveFromGpu(self):
        if not tf.test.is_gpu_available():
            self.skipTest("needs a GPU")
        with self.test_session(use_gpu=True) as sess:
            with tf.device("/cpu:0"):
                on_host = sess.run(tf.get_session_handle(tf.constant(2.0)))
            with tf.device("/gpu:0"):
                on_card = sess.run(tf.get_session_handle(tf.constant(5.0)))
            slot, value = tf.get_session_tensor(on_host.handle, tf.float32)
            self.assertEqual(25.0, sess.run(tf.square(value), {slot: on_card.handle}))


if __name__ == "__main__":
    tf.test.main()
