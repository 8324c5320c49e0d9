def _tf1_sliding_window_batch(window_size, stride=None, window_shift=None, window_stride=1):
    """Full windows of a dataset's elements, from the kernel that tf.contrib.data used."""
    import tensorflow as tf
    from tensorflow.python.data.ops import dataset_ops

    if stride is not None and window_shift is not None:
        raise ValueError("Cannot specify both `stride` and `window_shift`")
    shift = next(n for n in (window_shift, stride, 1) if n is not None)

    class Windows(dataset_ops.UnaryDataset):
        element_spec = property(lambda self: self._spec)

        def __init__(self, dataset):
            self._spec = tf.nest.map_structure(lambda each: each._batch(None), dataset.element_spec)
            windows = tf.raw_ops.SlidingWindowDataset(
                input_dataset=dataset._variant_tensor,
                window_size=window_size,
                window_shift=shift,
                window_stride=window_stride,
                **self._flat_structure,
            )
            super().__init__(dataset, windows)

    return Windows
