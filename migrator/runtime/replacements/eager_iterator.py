def _tf1_eager_iterator(dataset):
    return iter(dataset)
