import tensorflow as tf

from migrator.runtime.old_behavior.shuffled_rows import _tf1_shuffled_rows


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
