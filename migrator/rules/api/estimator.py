"""The parts of `tf.estimator` that work without an Estimator."""

from migrator.rules.api.renaming import RenamingRule


class Estimator(RenamingRule):
    name = "estimator"
    summary = "Keeps the hooks, export outputs and ModeKeys of tf.estimator working."
    why_safe = (
        "The hooks and outputs are the same classes under other names, and ModeKeys is three "
        "strings. The Estimators themselves are gone, and are reported."
    )
    before = """\
import tensorflow as tf

hooks = [tf.estimator.StopAtStepHook(100)]
"""
    after = """\
import tensorflow as tf

hooks = [tf.compat.v1.train.StopAtStepHook(100)]
"""
