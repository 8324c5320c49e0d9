import tensorflow as tf


def read(source, mystery):
    numbers = tf.data.Dataset.range(4)
    shapes = numbers.output_shapes, numbers.batch(2).output_types
    shared = source.make_initializable_iterator(shared_name="s")
    chained = (numbers
               .repeat()  # for ever
               .make_one_shot_iterator())
    maker = numbers.make_one_shot_iterator  # finding
    return shapes, shared.output_types, chained, maker, mystery.output_classes  # finding
