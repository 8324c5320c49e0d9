import tensorflow as tf


class Reader:

    def make_one_shot_iterator(self):
        return iter(self.output_types)


def read(reader, iterator, dataset):
    reader.make_one_shot_iterator()
    return iterator.output_shapes, tf.compat.v1.data.make_one_shot_iterator(dataset)
