def _tf1_sliding_window_batch(window_size, stride=None, window_shift=None, window_stride=1):
    """Full windows of a dataset's elements, as in tf.contrib.data."""
    import tensorflow as tf

    if stride is not None and window_shift is not None:
        raise ValueError("Cannot specify both `stride` and `window_shift`")
    shift = next(n for n in (window_shift, stride, 1) if n is not None)

    def slide(dataset):
        # In a dict, so that a tuple of one is not unpacked on its way.
        wrapped = tf.data.Dataset.zip({"element": dataset})
        windows = wrapped.window(window_size, shift, window_stride, drop_remainder=True)
        return windows.flat_map(lambda w: tf.data.Dataset.zip(w["element"]).batch(window_size))

    return slide
