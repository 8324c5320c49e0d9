import functools
import math

import tensorflow as tf
import tf_keras


def _tf1_image_dim_ordering():
    """The image data format, in the words of Keras 1."""
    return "th" if tf_keras.backend.image_data_format() == "channels_first" else "tf"


def _tf1_set_image_dim_ordering(dim_ordering):
    """Sets the image data format, in the words of Keras 1."""
    formats = {"th": "channels_first", "tf": "channels_last"}
    if dim_ordering not in formats:
        raise ValueError("Unknown dim_ordering:", dim_ordering)
    tf_keras.backend.set_image_data_format(formats[dim_ordering])


def _tf1_to_list(x, allow_tuple=False):
    """A list as it is, and anything else inside one."""
    if isinstance(x, list):
        return x
    return [*x] if allow_tuple and isinstance(x, tuple) else [x]


def _tf1_unpack_singleton(x):
    """The item of a sequence of one, and any other sequence as it is."""
    return x if len(x) != 1 else x[0]


def _tf1_get_updates_support(get_updates):
    """Lets get_updates(loss, params) be called as get_updates(params, constraints, loss) too."""

    @functools.wraps(get_updates)
    def either_way(self, *args, **kwargs):
        if args and isinstance(args[0], (list, tuple)):
            return get_updates(self, params=args[0], loss=args[2] if args[2:] else kwargs["loss"])
        return get_updates(self, *args, **kwargs)

    return either_way


def _tf1_batch_dot(x, y, axes=None):
    """batch_dot of Keras 2.2.4, where all axes but the last two are those of the batch."""
    left, right = x.shape.rank, y.shape.rank
    axes = (left - 1, right - 2) if axes is None else (axes,) * 2 if isinstance(axes, int) else axes
    rank, added = max(left, right), abs(left - right)
    if rank == 2:
        products = x * y if axes[0] == axes[1] else tf.transpose(x) * y
        return tf.expand_dims(tf.reduce_sum(products, axes[1]), 1)
    x, y = (each[(..., *[None] * (rank - each.shape.rank))] for each in (x, y))
    product = tf.matmul(x, y, adjoint_a=axes[0] != rank - 1, adjoint_b=axes[1] == rank - 1)
    first = left + right - 3 if left > right else left - 1
    return tf.squeeze(product, list(range(first, first + added))) if added else product


def _tf1_keras_2_keywords(method):
    """In place of a decorator that also let `method` take the keywords of Keras 1."""
    return method


def _tf1_dropout_masks(ones, rate, training=None, count=1):
    """A mask for a recurrent cell, or a list of `count`, that drops nothing outside training."""
    backend = tf_keras.backend
    masks = [
        backend.in_train_phase(lambda: backend.dropout(ones, rate), ones, training)
        for _ in range(max(count, 1))
    ]
    return masks if count > 1 else masks[0]


def _tf1_transpose_shape(shape, target_format, spatial_axes):
    """A shape that has its channels last, in `target_format`."""
    if target_format not in ("channels_first", "channels_last"):
        raise ValueError(f"Unknown data_format: {target_format}")
    if target_format == "channels_last":
        return shape
    first = spatial_axes[0]
    moved = [*shape[:first], shape[-1], *(shape[axis] for axis in spatial_axes)]
    return moved if isinstance(shape, list) else tuple(moved)


def _tf1_compute_fans(shape, data_format="channels_last"):
    """How many units feed a unit through weights of this shape, and how many it feeds."""
    if len(shape) not in (2, 3, 4, 5):
        return (math.sqrt(math.prod(shape)),) * 2
    is_last = data_format == "channels_last" or len(shape) == 2
    *field, inward, outward = shape if is_last else shape[::-1]
    return inward * math.prod(field), outward * math.prod(field)


def _tf1_deconv_length(dim_size, stride_size, kernel_size, padding, output_padding, dilation=1):
    """The length that a transposed convolution gives."""
    from tf_keras.src.utils import conv_utils

    return conv_utils.deconv_output_length(
        dim_size, kernel_size, padding, output_padding, stride_size, dilation
    )
