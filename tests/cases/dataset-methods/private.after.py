from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.ops import math_ops


def read(dataset):
    squares = dataset.map(math_ops.square)
    return (dataset_ops.make_initializable_iterator(squares),
            dataset_ops.get_legacy_output_classes(squares))


def bracketed(squares):
    iterator = dataset_ops.make_one_shot_iterator(squares)
    return iterator


def chained(dataset):
    iterator = dataset_ops.make_one_shot_iterator(
        dataset.map(math_ops.square)
        .batch(2))
    aligned = (dataset_ops.make_one_shot_iterator(dataset.map(math_ops.square)
                                                  .batch(2)))
    return iterator, aligned
