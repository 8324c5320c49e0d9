"""`tf.compat.v1` becomes another object when it is first imported by that name."""
from unittest import mock

import tensorflow as tf


class PatchedSessionTest(tf.test.TestCase):
    @mock.patch.object(tf, "Session")
    def test_the_patch_is_reached(self, session):
        tf.Session().run(tf.constant(1))
        self.assertEqual(1, session().run.call_count)
