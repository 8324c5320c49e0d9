"""Calls to functions that kept their name and changed their parameters."""

from migrator.rules.api.renaming import RenamingRule


class ChangedArguments(RenamingRule):
    name = "changed-arguments"
    summary = "Renames, reorders and converts the arguments of a function that kept its name."
    why_safe = (
        "Each argument is bound to its parameter in 1.15 and passed to the one that took its "
        "place. A call whose arguments cannot all be seen, or have no counterpart, goes to "
        "tf.compat.v1 instead."
    )
    before = """\
import tensorflow as tf


def thin_total(x, keep):
    return tf.reduce_sum(tf.nn.dropout(x, keep), reduction_indices=1, keep_dims=True)
"""
    after = """\
import tensorflow as tf


def thin_total(x, keep):
    return tf.reduce_sum(tf.nn.dropout(x, rate=1 - keep), axis=1, keepdims=True)
"""
