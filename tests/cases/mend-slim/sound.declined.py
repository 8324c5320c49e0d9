import tf_slim as slim


def build(x):
    return slim.layer_norm(slim.conv2d(x, 2, 3))
