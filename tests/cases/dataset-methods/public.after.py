import tensorflow as tf


def read(source, mystery):
    numbers = tf.data.Dataset.range(4)
    shapes = (tf.compat.v1.data.get_output_shapes(numbers),
              tf.compat.v1.data.get_output_types(numbers.batch(2)))
    shared = tf.compat.v1.data.make_initializable_iterator(source, shared_name="s")
    chained = (tf.compat.v1.data.make_one_shot_iterator(numbers
                                                        .repeat()  # for ever
               ))
    maker = numbers.make_one_shot_iterator  # finding
    return shapes, shared.output_types, chained, maker, mystery.output_classes  # finding
