import collections

import tensorflow as tf

_tf1_InputFnOps = collections.namedtuple("InputFnOps", "features labels default_inputs")


def _tf1_build_parsing_serving_input_fn(feature_spec, default_batch_size=None):
    """A function that makes features out of fed `Example` records."""

    def input_fn():
        fed = tf.compat.v1.placeholder(tf.string, [default_batch_size], "input_example_tensor")
        return _tf1_InputFnOps(tf.io.parse_example(fed, feature_spec), None, {"examples": fed})

    return input_fn


def _tf1_build_default_serving_input_fn(features, default_batch_size=None):
    """A function that makes a placeholder like each of `features`."""

    def like(tensor):
        shape = [default_batch_size, *tensor.shape.as_list()[1:]]
        return tf.compat.v1.placeholder(tensor.dtype, shape, tensor.op.name)

    def input_fn():
        fed = {key: like(tensor) for key, tensor in features.items()}
        return _tf1_InputFnOps(fed, None, fed)

    return input_fn


def _tf1_read_keyed_batch_examples(
    file_pattern,
    batch_size,
    reader,
    randomize_input=True,
    num_epochs=None,
    queue_capacity=10000,
    num_threads=1,
    read_batch_size=1,
    parse_fn=None,
    name=None,
    seed=None,
):
    """The keys and records of a batch, read by queue runners."""
    train, is_fixed = tf.compat.v1.train, not tf.is_tensor(batch_size)
    files = [path for each in tf.nest.flatten(file_pattern) for path in tf.io.gfile.glob(each)]
    if not files:
        raise ValueError(f"No files match {file_pattern}.")
    if is_fixed and not 0 < (batch_size or 0) < queue_capacity:
        raise ValueError(f"Invalid batch_size {batch_size}, with queue_capacity {queue_capacity}.")
    is_many = tf.is_tensor(read_batch_size) or read_batch_size > 1

    def read(queue):
        source = reader()
        key, record = source.read_up_to(queue, read_batch_size) if is_many else source.read(queue)
        record = parse_fn(record) if parse_fn else record
        return {**record, "__key__": key} if isinstance(record, dict) else (key, record)

    with tf.compat.v1.name_scope(name, "read_batch_examples") as scope:
        files = files if randomize_input else sorted(files)
        queue = train.string_input_producer(
            files, num_epochs, randomize_input, seed, name="file_name_queue"
        )
        sources = [read(queue) for _ in range(num_threads)]
        has_end = num_epochs is not None
        options = {"enqueue_many": is_many, "allow_smaller_final_batch": has_end, "name": scope}
        if randomize_input:
            reserve = int(0.4 * queue_capacity)
            if is_fixed:
                reserve = max(queue_capacity - 3 * batch_size, batch_size)
            sizes = batch_size, queue_capacity, reserve
            batch = train.shuffle_batch_join(sources, *sizes, seed=seed, **options)
        else:
            batch = train.batch_join(sources, batch_size, queue_capacity, **options)
    return (batch.pop("__key__"), batch) if isinstance(batch, dict) else batch


def _tf1_read_batch_examples(*args, **kwargs):
    """Like `read_keyed_batch_examples`, without the keys."""
    return _tf1_read_keyed_batch_examples(*args, **kwargs)[1]


def _tf1_read_keyed_batch_features(
    file_pattern,
    batch_size,
    features,
    reader,
    randomize_input=True,
    num_epochs=None,
    queue_capacity=10000,
    reader_num_threads=1,
    feature_queue_capacity=100,
    num_enqueue_threads=2,
    parse_fn=None,
    name=None,
    read_batch_size=None,
):
    """The keys and parsed features of a batch, read by queue runners."""
    v1 = tf.compat.v1
    with v1.name_scope(name, "read_batch_features") as scope:
        order = randomize_input, num_epochs, queue_capacity, reader_num_threads
        at_once = batch_size if read_batch_size is None else read_batch_size
        keys, records = _tf1_read_keyed_batch_examples(
            file_pattern, batch_size, reader, *order, at_once, parse_fn, scope
        )
        batch = keys, tf.io.parse_example(records, features)
        parts = tf.nest.flatten(batch, expand_composites=True)
        queue = v1.FIFOQueue(feature_queue_capacity, [part.dtype for part in parts])
        tag = f"queue/parsed_features/{queue.name}/fraction_of_{feature_queue_capacity}_full"
        v1.summary.scalar(tag, tf.cast(queue.size(), tf.float32) / feature_queue_capacity)
        fills = [queue.enqueue(parts) for _ in range(num_enqueue_threads)]
        ends = tf.errors.OutOfRangeError, tf.errors.CancelledError
        runner = v1.train.QueueRunner(queue, fills, queue_closed_exception_types=ends)
        v1.train.add_queue_runner(runner)
        taken = queue.dequeue()
        for new, old in zip(taken, parts):
            new.set_shape(old.shape)
        return tf.nest.pack_sequence_as(batch, taken, expand_composites=True)


def _tf1_read_batch_features(
    file_pattern,
    batch_size,
    features,
    reader,
    randomize_input=True,
    num_epochs=None,
    queue_capacity=10000,
    feature_queue_capacity=100,
    reader_num_threads=1,
    *args,
    **kwargs,
):
    """Like `read_keyed_batch_features`, without the keys and with two arguments swapped."""
    order = randomize_input, num_epochs, queue_capacity, reader_num_threads, feature_queue_capacity
    what = file_pattern, batch_size, features, reader
    return _tf1_read_keyed_batch_features(*what, *order, *args, **kwargs)[1]


def _tf1_read_batch_record_features(
    file_pattern,
    batch_size,
    features,
    randomize_input=True,
    num_epochs=None,
    queue_capacity=10000,
    reader_num_threads=1,
    name="dequeue_record_examples",
):
    """The parsed features of a batch from TFRecord files."""
    what = file_pattern, batch_size, features, tf.compat.v1.TFRecordReader
    order = randomize_input, num_epochs, queue_capacity, reader_num_threads
    return _tf1_read_keyed_batch_features(*what, *order, name=name)[1]
