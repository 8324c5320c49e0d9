import tensorflow as tf


def fused(records, parse):
    yield tf.data.TFRecordDataset("a").shuffle(10, seed=1).repeat()  # finding
    yield tf.data.Dataset.range(10).map(parse).shuffle(10, seed=1).repeat(2)  # finding
    yield records.apply(tf.data.experimental.shuffle_and_repeat(10, seed=2))  # finding
    yield tf.data.experimental.make_csv_dataset("a", 2, shuffle_seed=1)  # finding
    yield tf.data.Dataset.range(10).shuffle(10, seed=1)  # finding


def not_fused(records, mixer):
    yield mixer.shuffle(records, records)
    records = records.shuffle(10, seed=1)
    yield tf.data.make_one_shot_iterator(records)
    records = records.batch(2)
    yield records.repeat()
    yield records.shuffle(10).repeat()
    yield records.shuffle(10, 1, False).repeat()
    yield records.shuffle(10, 1).repeat(1).batch(2)
    yield tf.data.experimental.make_csv_dataset("a", 2, num_epochs=1, shuffle_seed=1)
