"""Single ops, losses and optimizers. A call is one run of a session."""

import numpy as np
import tensorflow as tf
from parts import BATCH, STEPS, UNITS, WORDS, floats, held, ids, run_of, with_gradients
from tensorflow.contrib.boosted_trees.python.ops import quantile_ops
from tensorflow.python.ops import gen_math_ops
from tensorflow.tools.graph_transforms import TransformGraph


def _logits():
    return held(floats(BATCH, WORDS))


def hardmax():
    return run_of(tf.contrib.seq2seq.hardmax(_logits()))


def sparsemax():
    logits = _logits()
    return with_gradients(tf.contrib.sparsemax.sparsemax(logits), logits)


def reduce_sum_n():
    return run_of(tf.contrib.framework.reduce_sum_n([_logits(), _logits()]))


def weighted_moments():
    values = _logits()
    return with_gradients(tf.nn.weighted_moments(values, [0], held(floats(BATCH, 1)))[1], values)


def transposed_convolutions():
    images, kernel = held(floats(BATCH, 8, 8, 4)), held(floats(3, 3, 4, 4))
    spread = tf.nn.conv2d_transpose(images, kernel, [BATCH, 16, 16, 4], 2)
    rows = tf.nn.conv1d_transpose(images[:, 0], kernel[0], [BATCH, 16, 4], 2)
    holed = tf.nn.atrous_conv2d_transpose(images, kernel, [BATCH, 8, 8, 4], 2, "SAME")
    return run_of([spread, rows, holed])


def logdet():
    return run_of(tf.linalg.logdet(held(np.tile(np.eye(STEPS) + 1, [BATCH, 1, 1]))))


def random_gamma():
    return run_of(tf.random.gamma([BATCH], held(abs(floats(WORDS)))))


def compare_and_bitpack():
    return run_of(gen_math_ops.compare_and_bitpack(_logits(), 0.0))


def bucketize():
    edges = held(np.sort(floats(STEPS)))
    return run_of(quantile_ops.bucketize_with_input_boundaries(_logits(), edges))


def alpha_dropout():
    return run_of(tf.contrib.nn.alpha_dropout(_logits(), 0.9))


def embed_sequence():
    return run_of(tf.contrib.layers.embed_sequence(held(ids(WORDS, BATCH, STEPS)), WORDS, UNITS))


def xavier_initializer():
    return run_of(tf.contrib.layers.xavier_initializer()([WORDS, UNITS]))


def first_value():
    return run_of(tf.Variable(floats(BATCH, WORDS), use_resource=True).initialized_value())


def _loss(function):
    found = _logits()
    return with_gradients(function(held(-floats(BATCH, WORDS)), found), found)


def huber():
    return _loss(tf.keras.losses.Huber(reduction="sum"))


def cosine_similarity():
    return _loss(tf.keras.losses.CosineSimilarity())


def cosine_proximity():
    return _loss(tf.keras.losses.cosine_proximity)


def _step(optimizer, is_sparse=False):
    table, gradient = tf.Variable(floats(WORDS, UNITS)), held(floats(WORDS, UNITS))
    if is_sparse:
        gradient = tf.IndexedSlices(gradient[:STEPS], held(ids(WORDS, STEPS)), tf.shape(table))
    return run_of(optimizer.apply_gradients([(gradient, table)]))


def power_sign():
    return _step(tf.contrib.opt.PowerSignOptimizer())


def add_sign():
    return _step(tf.contrib.opt.AddSignOptimizer())


def add_sign_sparse():
    return _step(tf.contrib.opt.AddSignOptimizer(), is_sparse=True)


def lazy_adam_sparse():
    return _step(tf.contrib.opt.LazyAdamOptimizer(), is_sparse=True)


def nadam():
    return _step(tf.contrib.opt.NadamOptimizer())


def nadam_sparse():
    return _step(tf.contrib.opt.NadamOptimizer(), is_sparse=True)


def adam_w():
    return _step(tf.contrib.opt.AdamWOptimizer(0.01))


def momentum_w():
    return _step(tf.contrib.opt.MomentumWOptimizer(0.01, 0.1, 0.9))


def decoupled_weight_decay():
    extended = tf.contrib.opt.extend_with_decoupled_weight_decay(tf.train.AdagradOptimizer)
    return _step(extended(0.01, learning_rate=0.1))


def moving_average():
    return _step(tf.contrib.opt.MovingAverageOptimizer(tf.train.GradientDescentOptimizer(0.1)))


def transform_graph():
    with tf.Graph().as_default() as graph:
        flow = tf.placeholder(tf.float32, [None, 128], "rows")
        for _ in range(30):
            flow = tf.matmul(flow, tf.identity(floats(128, 128))) * tf.sqrt(floats(128) ** 2)
        tf.identity(flow, "result")
    frozen = graph.as_graph_def()
    steps = ["remove_nodes(op=Identity)", "fold_constants", "fold_batch_norms"]
    return lambda: TransformGraph(frozen, ["rows"], ["result"], steps)


def periodic_resample():
    images = held(floats(8, 32, 32, 12))
    return run_of(tf.contrib.periodic_resample.periodic_resample(images, [8, 64, 64, None]))
