"""Values that cross between devices, and what a session is told of them."""

import tensorflow as tf

TWO_CPUS = tf.ConfigProto(device_count={"CPU": 2})


class PlacementTest(tf.test.TestCase):
    def test_a_sum_over_two_cpus(self):
        parts = []
        for number in range(2):
            with tf.device("/cpu:%d" % number):
                parts.append(tf.fill([2], number + 1.0))
        with tf.Session(config=TWO_CPUS) as sess:
            self.assertAllEqual([3, 3], sess.run(tf.add_n(parts)))

    def test_a_gradient_comes_back(self):
        x = tf.constant(3.0)
        with tf.device("/cpu:1"):
            y = x * x
        (slope,) = tf.gradients(y, x, colocate_gradients_with_ops=True)
        with tf.Session(config=TWO_CPUS) as sess:
            self.assertEqual(6, sess.run(slope))

    def test_a_variable_is_changed_from_afar(self):
        with tf.device("/cpu:1"):
            count = tf.Variable(1)
        with tf.Session(config=TWO_CPUS) as sess:
            sess.run(count.initializer)
            self.assertEqual(5, sess.run(tf.assign_add(count, 4)))

    def test_soft_placement_finds_another_device(self):
        with tf.device("/gpu:7"):
            word = tf.string_join(["a", "b"])
        with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess:
            self.assertEqual(b"ab", sess.run(word))

    def test_inner_scopes_complete_outer_ones(self):
        with tf.device("/job:worker"), tf.device("/cpu:1"):
            self.assertEqual("/job:worker/device:CPU:1", tf.constant(1).device)

    def test_variables_take_turns_on_the_servers(self):
        with tf.device(tf.train.replica_device_setter(ps_tasks=2)):
            devices = [tf.Variable(0).device for _ in range(3)]
        self.assertEqual(["0", "1", "0"], [device[-1] for device in devices])

    def test_a_staging_area_keeps_the_order(self):
        area, fed = tf.contrib.staging.StagingArea([tf.float32]), tf.placeholder(tf.float32, [])
        put, got = area.put([fed]), area.get()
        with self.test_session() as sess:
            for value in (1, 2):
                sess.run(put, {fed: value})
            self.assertEqual([[1], [2]], [sess.run(got) for _ in range(2)])
