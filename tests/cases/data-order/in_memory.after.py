import tensorflow as tf


def _tf1_shuffled_rows(size, buffer_size, draw, at_once):
    """The rows that a fused shuffle takes from `size` rows, without end and `at_once` at a time.

    Each step of it swapped the buffer's first row with a drawn one, and gave that out.
    `draw(first, count)` gives its random numbers. Thousands of steps are worked out together.
    """
    window = tf.minimum(size, buffer_size)
    count = (tf.maximum(window, 8192) // (4 * at_once) + 1) * 4 * at_once  # Draws come in fours.
    steps, places = tf.range(count), tf.range(count + window)

    @tf.autograph.experimental.do_not_convert
    def advance(waiting, first):
        upcoming = first + steps
        rows = tf.concat([waiting, (upcoming + window) % size], 0)
        drawn = steps + draw(first, count) % tf.minimum(window, size - upcoming % size)
        # A place holds what the last step that drew it had found in its own place, and so on.
        latest = tf.math.unsorted_segment_max(steps, drawn, count + window)
        origins = tf.where(latest < 0, places, latest)
        origins, _ = tf.while_loop(
            lambda known, further: tf.reduce_any(tf.not_equal(known, further)),
            lambda _, further: (further, tf.gather(further, further)),
            (origins, tf.gather(origins, origins)),
        )
        by_place = -tf.math.top_k(-(drawn * count + steps), tf.cast(count, tf.int32)).values
        place, step = by_place // count, by_place % count
        is_again = tf.equal(place, tf.roll(place, 1, 0))
        found = tf.where(is_again, tf.gather(origins, tf.roll(step, 1, 0)), place)
        given = tf.scatter_nd(tf.expand_dims(step, 1), found, [count])
        return tf.gather(rows, origins[count:]), tf.reshape(tf.gather(rows, given), [-1, at_once])

    return tf.data.Dataset.range(0, 2**62, count).scan(tf.range(window), advance).unbatch()


def _tf1_fused_shuffle(repeated, replay=None):
    """A seeded `shuffle().repeat()` of tensors or of a range, in the order of TensorFlow 1.

    That fused the two into one op, which drew from one stream through all epochs. Any other
    dataset is returned as it is, unless there is a `replay` for shuffles of other sources.
    """
    from tensorflow.python.data.ops import dataset_ops

    idle, options = {"Skip": 0, "Take": -1, "Repeat": 1, "Prefetch": 0}, []

    def unwrapped(dataset):
        while isinstance(dataset, dataset_ops.DatasetV1Adapter):
            dataset = dataset._dataset
        return dataset, type(dataset).__name__.lstrip("_").removesuffix("Dataset")

    def earlier(dataset):
        """The step before, but for those that do nothing."""
        dataset, kind = unwrapped(dataset._input_dataset)
        if kind == "Options":
            options.append(dataset._options_attr)
            return earlier(dataset)
        amount = getattr(dataset, "_count", getattr(dataset, "_buffer_size", None))
        is_idle = kind in idle and tf.get_static_value(amount) == idle[kind]
        return earlier(dataset) if is_idle else (dataset, kind)

    last, kind = unwrapped(repeated)
    shuffle, is_fused = last, kind == "ShuffleAndRepeat"
    if kind == "Repeat" and tf.get_static_value(last._count) not in (0, 1):
        shuffle, kind = earlier(last)
        is_fused = kind == "Shuffle" and shuffle._reshuffle_each_iteration in (None, True)
    # Without a seed of its own it had no order to keep.
    if not (is_fused and getattr(shuffle, "_is_seeded", tf.get_static_value(shuffle._seed2) != 0)):
        return repeated
    source, kind = earlier(shuffle)
    if kind not in ("TensorSlice", "Range") and not replay:
        return repeated
    as_written = tf.autograph.experimental.do_not_convert  # Converting takes half a second.
    seeds = tf.stack([shuffle._seed, shuffle._seed2])

    def draw(first, amount):
        key, stream = tf.unstack(tf.bitcast(seeds, tf.uint64))
        counter = [tf.cast(first // 4, tf.uint64), stream]
        numbers = tf.raw_ops.StatelessRandomUniformFullIntV2(
            shape=[amount], key=[key], counter=counter, alg=1, dtype=tf.uint32
        )
        return tf.cast(numbers, tf.int64)

    def in_order(size, width, pick):
        at_once = tf.clip_by_value(2**16 // tf.cast(tf.maximum(width, 1), tf.int64), 1, 1024)
        rows = _tf1_shuffled_rows(tf.maximum(size, 1), shuffle._buffer_size, draw, at_once)
        return rows.map(as_written(pick)).unbatch()

    @as_written
    def of_tensors(*tensors):
        size = tf.shape(tensors[0], tf.int64)[0]
        width = sum(tf.reduce_prod(tf.shape(each)[1:]) for each in tensors)
        return in_order(size, width, lambda rows: tuple(tf.gather(each, rows) for each in tensors))

    if shuffle is not last and tf.get_static_value(last._count) is None:
        # A single epoch was not fused, and drew its seeds first.
        seeds = tf.where(tf.equal(last._count, 1), draw(0, 2), seeds)
    if kind == "TensorSlice":
        # A one-shot iterator copies a constant for each use of it, so all uses are in a function.
        ordered = tf.data.Dataset.from_tensors(tuple(source._tensors)).flat_map(of_tensors)
        size = tf.compat.dimension_value(source._tensors[0].shape.with_rank_at_least(1)[0])
        size = source.cardinality() if size is None else size
    elif kind == "Range":
        size = source.cardinality()
        ordered = in_order(size, 1, lambda rows: source._start + source._step * rows)
    if kind in ("TensorSlice", "Range"):
        ordered = ordered.repeat()
        if not (isinstance(size, int) and size and tf.get_static_value(last._count) == -1):
            # Of a dataset that is known to be endless, what is taken is the cardinality.
            ordered = ordered.take(tf.maximum(last._count * size, -1))
    else:
        ordered = replay(source, shuffle._buffer_size, last._count, last.cardinality(), draw)
    for each in reversed(options):
        ordered = ordered.with_options(each)
    result = dataset_ops.UnaryUnchangedStructureDataset(last, ordered._variant_tensor)
    result._ordered = ordered  # Eagerly, its functions last as long as it does.
    return result if repeated is last else dataset_ops.DatasetV1Adapter(result)


def at_once(images, seed):
    return _tf1_fused_shuffle(
        tf.data.Dataset.from_tensor_slices(images).shuffle(10, seed).repeat()).batch(2)


def step_by_step(is_training, epochs):
    rows = tf.data.Dataset.range(10)
    if is_training:
        rows = rows.shuffle(10, seed=1).skip(0)
    rows = _tf1_fused_shuffle(rows.repeat(epochs))
    return rows.batch(2)


def by_hand():
    return _tf1_fused_shuffle(
        tf.data.Dataset.range(10).apply(tf.data.experimental.shuffle_and_repeat(10, 2, 1)))


def names(pattern):
    return _tf1_fused_shuffle(tf.data.Dataset.list_files(pattern, seed=1).repeat())
