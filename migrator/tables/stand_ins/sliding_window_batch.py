def _tf1_sliding_window_batch(window_size, stride=None, window_shift=None, window_stride=1):
    """Full windows of a dataset's elements, as in tf.contrib.data."""
    import tensorflow as tf

    if stride is not None and window_shift is not None:
        raise ValueError("Cannot specify both `stride` and `window_shift`")
    shift = next(n for n in (window_shift, stride, 1) if n is not None)

    def stack(*parts):
        window = tf.data.Dataset.zip(parts if len(parts) > 1 else parts[0])
        return window.batch(window_size)

    return lambda dataset: dataset.window(window_size, shift, window_stride, True).flat_map(stack)
