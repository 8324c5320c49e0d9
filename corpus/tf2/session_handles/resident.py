"""Computes step by step on values that stay inside a session."""

import tensorflow as tf


class Resident(object):
    """A value held by a session."""

    def __init__(self, workspace, stored, dtype):
        self._workspace = workspace
        self.stored = stored
        self.dtype = dtype

    def __add__(self, other):
        return self._workspace.run(tf.add, self, other)

    def __mul__(self, other):
        return self._workspace.run(tf.multiply, self, other)

    def read(self):
        return self.stored.eval()


class Workspace(object):
    """Applies ops to residents, building each op once."""

    def __init__(self, sess):
        self._sess = sess
        self._built = {}

    @property
    def ops_built(self):
        return len(self._built)

    def put(self, value, dtype=tf.float32):
        slot = tf.compat.v1.placeholder(dtype)
        stored = self._sess.run(tf.compat.v1.get_session_handle(slot), {slot: value})
        return Resident(self, stored, dtype)

    def run(self, op, *residents):
        """Applies `op` and leaves the result in the session."""
        key = (op,) + tuple(r.dtype for r in residents)
        if key not in self._built:
            slots, values = zip(
                *[tf.compat.v1.get_session_tensor(
                    r.stored.handle, r.dtype) for r in residents]
            )
            result = op(*values)
            self._built[key] = (slots, tf.compat.v1.get_session_handle(result),
                                result.dtype)
        slots, handle_op, dtype = self._built[key]
        feed = {slot: r.stored.handle for slot, r in zip(slots, residents)}
        return Resident(self, self._sess.run(handle_op, feed_dict=feed), dtype)
