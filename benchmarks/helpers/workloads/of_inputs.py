"""Input pipelines. A call takes one batch, unless it says otherwise."""

import numpy as np
import tensorflow as tf
from parts import BATCH, STEPS, batches_of, floats

ROWS = 60000


def _shuffled(rows, buffer_size):
    dataset = tf.data.Dataset.from_tensor_slices(rows)
    return dataset.shuffle(buffer_size, seed=42).repeat().batch(100)


def seeded_shuffle():
    return batches_of(_shuffled(floats(ROWS, 32), ROWS))


def seeded_shuffle_of_images():
    return batches_of(_shuffled(floats(5000, 32, 32, 3), 1000))


def seeded_shuffle_first_epoch():
    """From building the pipeline to the end of its first epoch."""
    rows = floats(ROWS, 32)

    def first_epoch():
        with tf.Graph().as_default():
            take = batches_of(_shuffled(rows, ROWS))
            for _ in range(ROWS // 100):
                take()

    return first_epoch


def _rows():
    return tf.data.Dataset.from_tensor_slices(floats(1000, 32)).repeat()


def sliding_window_batch():
    return batches_of(_rows().apply(tf.contrib.data.sliding_window_batch(STEPS)).batch(BATCH))


def batch_and_drop_remainder():
    return batches_of(_rows().apply(tf.contrib.data.batch_and_drop_remainder(BATCH)))


def padded_batch_and_drop_remainder():
    return batches_of(_rows().apply(tf.contrib.data.padded_batch_and_drop_remainder(BATCH, [40])))


def eager_iterator():
    from tensorflow.python.eager import context

    with context.eager_mode():
        batches = tf.contrib.eager.Iterator(_rows().batch(BATCH))

    def take():
        with context.eager_mode():
            next(batches)

    return take


def _records():
    numbers = tf.train.Feature(int64_list=tf.train.Int64List(value=np.arange(STEPS)))
    record = tf.train.Example(features={"feature": {"a": numbers}}).SerializeToString()
    with tf.io.TFRecordWriter("./records") as writer:
        for _ in range(1000):
            writer.write(record)
    return "./records"


def _queued(batch):
    """Fills the queues on the caller's thread, since runners would go on into other workloads."""
    session = tf.Session()
    names, *others = tf.get_collection(tf.GraphKeys.QUEUE_RUNNERS)
    sizes = [runner.queue.size() for runner in (names, *others)]

    def take():
        for runner, size in zip((names, *others), sizes):
            while session.run(size) < (4 * BATCH if runner is others[0] else 1):
                if runner is not names and not session.run(sizes[0]):
                    session.run(names.enqueue_ops[0])
                session.run(runner.enqueue_ops[0])
        session.run(batch)

    return take


def read_batch_examples():
    given = _records(), BATCH, tf.TFRecordReader, False
    return _queued(tf.contrib.learn.read_batch_examples(*given, read_batch_size=BATCH))


def read_batch_features():
    given = _records(), BATCH, {"a": tf.FixedLenFeature([STEPS], tf.int64)}
    return _queued(tf.contrib.learn.read_batch_features(*given, tf.TFRecordReader, False))


def read_batch_record_features():
    given = _records(), BATCH, {"a": tf.FixedLenFeature([STEPS], tf.int64)}
    return _queued(tf.contrib.learn.read_batch_record_features(*given, False))
