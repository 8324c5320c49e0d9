from tensorflow.python.data.ops import dataset_ops


def numbers(iterator):
    def following(_):
        return iterator.get_next()

    return dataset_ops.Dataset.range(9).map(following)
