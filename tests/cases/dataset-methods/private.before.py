from tensorflow.python.ops import math_ops


def read(dataset):
    squares = dataset.map(math_ops.square)
    return squares.make_initializable_iterator(), squares.output_classes


def bracketed(squares):
    iterator = (
        squares
        .make_one_shot_iterator())
    return iterator


def chained(dataset):
    iterator = (
        dataset.map(math_ops.square)
        .batch(2)
        .make_one_shot_iterator())
    aligned = (dataset.map(math_ops.square)
               .batch(2).make_one_shot_iterator())
    return iterator, aligned
