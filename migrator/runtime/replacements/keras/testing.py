import functools
import inspect

import numpy as np
import tf_keras


def _tf1_keras_test(test):
    """Clears the session after `test`."""

    @functools.wraps(test)
    def cleared_afterwards(*args, **kwargs):
        result = test(*args, **kwargs)
        tf_keras.backend.clear_session()
        return result

    return cleared_afterwards


def _tf1_get_test_data(
    num_train=1000,
    num_test=500,
    input_shape=(10,),
    output_shape=(2,),
    classification=True,
    num_classes=2,
):
    """Inputs that scatter round their class, or round the same centre as their targets."""
    count = num_train + num_test
    centres = (
        np.random.randint(0, num_classes, count) if classification else np.random.random(count)
    )
    shapes = [input_shape] if classification else [input_shape, output_shape]
    drawn = [[np.random.normal(centre, 0.7, shape) for shape in shapes] for centre in centres]
    x, *targets = (np.array(column, np.float32) for column in zip(*drawn))
    y = centres if classification else targets[0]
    return (x[:num_train], y[:num_train]), (x[num_train:], y[num_train:])


def _tf1_layer_test(
    layer_cls,
    kwargs=None,
    input_shape=None,
    input_dtype=None,
    input_data=None,
    expected_output=None,
    expected_output_dtype=None,
    fixed_batch_size=False,
):
    """Checks a layer's dtype, shape, values, config and training, and returns what it gives."""
    if input_data is None:
        sizes = [np.random.randint(1, 4) if size is None else size for size in input_shape]
        input_data = (10 * np.random.random(sizes)).astype(input_dtype or tf_keras.backend.floatx())
    shape, dtype = input_shape or input_data.shape, input_dtype or input_data.dtype.name
    layer = layer_cls(**(kwargs or {}))
    layer.set_weights(layer.get_weights())
    promised = layer.compute_output_shape(shape)

    given = tf_keras.Input(shape[1:], shape[0] if fixed_batch_size else None, dtype=dtype)
    model = tf_keras.Model(given, layer(given))
    assert tf_keras.backend.dtype(model.output) == (expected_output_dtype or dtype)
    output = model.predict(input_data)
    sizes = promised.as_list() if hasattr(promised, "as_list") else promised
    assert all(size in (None, actual) for size, actual in zip(sizes, output.shape))
    if expected_output is not None:
        np.testing.assert_allclose(output, expected_output, rtol=1e-3)

    twin = tf_keras.Model.from_config(model.get_config())
    if model.weights:
        twin.set_weights(model.get_weights())
        np.testing.assert_allclose(twin.predict(input_data), output, rtol=1e-3)
    if "training" in inspect.signature(layer.call).parameters:
        model.compile("rmsprop", "mse")
        model.train_on_batch(input_data, output)
    layer_cls.from_config({**layer.get_config(), "batch_input_shape": shape})
    return output
