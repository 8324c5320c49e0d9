from migrator.runtime.old_behavior.around import _tf1_around
from migrator.runtime.old_behavior.keras_2_2 import _tf1_keras_2_2


def _tf1_keras_2_3(stack):
    """Makes tf-keras compute what standalone Keras 2.3 did, until `stack` is closed."""
    from tf_keras.api._v1.keras import layers
    from tf_keras.src.engine import training_utils_v1

    if not _tf1_keras_2_2(stack, minor=3):
        return

    def with_smooth_gates(stock, self, *args, **kwargs):
        if len(args) < 3:
            kwargs.setdefault("recurrent_activation", "sigmoid")
        stock(self, *args, **kwargs)

    for layer in (layers.GRU, layers.GRUCell, layers.LSTM, layers.LSTMCell):
        _tf1_around(stack, layer, "__init__")(with_smooth_gates)

    @_tf1_around(stack, training_utils_v1, "get_metric_name")
    def name_as_given(stock, metric, weighted=False):
        return metric if isinstance(metric, str) else stock(metric)
