from migrator.runtime.old_behavior.keras_draws import _tf1_keras_draws
from migrator.runtime.old_behavior.keras_files import _tf1_keras_files
from migrator.runtime.old_behavior.keras_internals import _tf1_keras_internals
from migrator.runtime.old_behavior.keras_layers import _tf1_keras_layers
from migrator.runtime.old_behavior.keras_losses import _tf1_keras_losses
from migrator.runtime.old_behavior.keras_methods import _tf1_keras_methods
from migrator.runtime.old_behavior.keras_optimizers import _tf1_keras_optimizers
from migrator.runtime.old_behavior.keras_statistics import _tf1_keras_statistics


def _tf1_keras_2_2(stack, minor=2):
    """Makes tf-keras compute what standalone Keras 2.2 did, until `stack` is closed."""
    from unittest import mock

    import tf_keras

    if hasattr(tf_keras, "_tf1_standalone"):
        return False  # An outer use has seen to it.
    stack.enter_context(mock.patch.object(tf_keras, "_tf1_standalone", minor, create=True))
    _tf1_keras_layers(stack, minor)
    _tf1_keras_internals(stack, minor)
    _tf1_keras_draws(stack, minor)
    _tf1_keras_statistics(stack, minor)
    _tf1_keras_losses(stack, minor)
    _tf1_keras_optimizers(stack, minor)
    _tf1_keras_methods(stack, minor)
    _tf1_keras_files(stack)
    return True
