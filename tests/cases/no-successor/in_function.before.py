from tensorflow.python.data.experimental.ops import optimization


def fused(dataset):
    return dataset.apply(optimization.optimize(["map_fusion"]))  # finding
