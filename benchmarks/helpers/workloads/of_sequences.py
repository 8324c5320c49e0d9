"""Recurrent cells, decoders and CRFs. A call is one run of a session."""

import numpy as np
import tensorflow as tf
from parts import BATCH, STEPS, UNITS, WORDS, floats, held, ids, run_of, with_gradients

TAGS, BEAMS = 20, 10


def _lengths():
    return held(np.maximum(ids(STEPS + 1, BATCH), STEPS // 2))


def _in_loop(cell, *sizes):
    inputs = held(floats(BATCH, STEPS, *(sizes or [UNITS])))
    return with_gradients(tf.nn.dynamic_rnn(cell, inputs, dtype=tf.float32)[0], inputs)


def _plain_cell():
    return tf.nn.rnn_cell.BasicRNNCell(UNITS)


def lstm_block_cell():
    return _in_loop(tf.contrib.rnn.LSTMBlockCell(UNITS))


def gru_block_cell():
    return _in_loop(tf.contrib.rnn.GRUBlockCell(UNITS))


def ind_rnn_cell():
    return _in_loop(tf.contrib.rnn.IndRNNCell(UNITS))


def indy_gru_cell():
    return _in_loop(tf.contrib.rnn.IndyGRUCell(UNITS))


def indy_lstm_cell():
    return _in_loop(tf.contrib.rnn.IndyLSTMCell(UNITS))


def layer_norm_lstm_cell():
    return _in_loop(tf.contrib.rnn.LayerNormBasicLSTMCell(UNITS))


def nas_cell():
    return _in_loop(tf.contrib.rnn.NASCell(UNITS))


def conv_lstm_cell():
    return _in_loop(tf.contrib.rnn.ConvLSTMCell(2, [8, 8, 4], 4, [3, 3]), 8, 8, 4)


def input_projection():
    return _in_loop(tf.contrib.rnn.InputProjectionWrapper(_plain_cell(), UNITS))


def output_projection():
    return _in_loop(tf.contrib.rnn.OutputProjectionWrapper(_plain_cell(), UNITS))


def highway():
    return _in_loop(tf.contrib.rnn.HighwayWrapper(_plain_cell()))


def bidirectional_stack():
    steps = tf.unstack(held(floats(10, BATCH, UNITS)))
    stack = tf.contrib.rnn.stack_bidirectional_rnn
    return with_gradients(stack([_plain_cell()], [_plain_cell()], steps, dtype=tf.float32)[0])


def bidirectional_dynamic_stack():
    inputs = held(floats(BATCH, STEPS, UNITS))
    stack = tf.contrib.rnn.stack_bidirectional_dynamic_rnn
    return with_gradients(stack([_plain_cell()], [_plain_cell()], inputs, dtype=tf.float32)[0])


def rnn_decoder():
    steps, start = tf.unstack(held(floats(10, BATCH, UNITS))), tf.zeros([BATCH, UNITS])
    return with_gradients(tf.contrib.legacy_seq2seq.rnn_decoder(steps, start, _plain_cell())[0])


def _id_steps():
    return tf.unstack(held(ids(WORDS, 5, BATCH)))


def _unrolled(model, *sizes):
    outputs, _ = model(_id_steps(), _id_steps(), _plain_cell(), *sizes, UNITS)
    return with_gradients(outputs)


def embedding_rnn_seq2seq():
    return _unrolled(tf.contrib.legacy_seq2seq.embedding_rnn_seq2seq, WORDS, WORDS)


def embedding_attention_seq2seq():
    return _unrolled(tf.contrib.legacy_seq2seq.embedding_attention_seq2seq, WORDS, WORDS)


def embedding_tied_rnn_seq2seq():
    return _unrolled(tf.contrib.legacy_seq2seq.embedding_tied_rnn_seq2seq, WORDS)


def one2many_rnn_seq2seq():
    outputs, _ = tf.contrib.legacy_seq2seq.one2many_rnn_seq2seq(
        _id_steps(), {0: _id_steps()}, _plain_cell(), {0: _plain_cell()}, WORDS, {0: WORDS}, UNITS
    )
    return with_gradients(outputs[0])


def model_with_buckets():
    def model(given, wanted):
        return tf.contrib.legacy_seq2seq.basic_rnn_seq2seq(given, wanted, _plain_cell())

    steps, weights = tf.unstack(held(floats(5, BATCH, UNITS))), [tf.ones([BATCH])] * 5
    targets = tf.unstack(held(ids(UNITS, 5, BATCH)))
    _, losses = tf.contrib.legacy_seq2seq.model_with_buckets(
        steps, steps, targets, weights, [(5, 5)], model
    )
    return with_gradients(losses)


def _decoded(helper, cell=None):
    cell = cell or _plain_cell()
    decoder = tf.contrib.seq2seq.BasicDecoder(cell, helper, cell.zero_state(BATCH, tf.float32))
    return tf.contrib.seq2seq.dynamic_decode(decoder, maximum_iterations=STEPS)[0].rnn_output


def _teacher():
    return tf.contrib.seq2seq.TrainingHelper(held(floats(BATCH, STEPS, UNITS)), _lengths())


def _attending(kind):
    mechanism = kind(UNITS, held(floats(BATCH, STEPS, UNITS)), _lengths())
    cell = tf.contrib.seq2seq.AttentionWrapper(_plain_cell(), mechanism, UNITS)
    return with_gradients(_decoded(_teacher(), cell))


def training_decoder():
    return with_gradients(_decoded(_teacher()))


def luong_attention():
    return _attending(tf.contrib.seq2seq.LuongAttention)


def bahdanau_attention():
    return _attending(tf.contrib.seq2seq.BahdanauAttention)


def scheduled_decoder():
    given = held(floats(BATCH, STEPS, UNITS)), _lengths(), held(floats(UNITS, UNITS))
    return with_gradients(
        _decoded(tf.contrib.seq2seq.ScheduledEmbeddingTrainingHelper(*given, 0.5))
    )


def greedy_decoder():
    table = held(floats(UNITS, UNITS))
    return run_of(_decoded(tf.contrib.seq2seq.GreedyEmbeddingHelper(table, ids(9, BATCH), -1)))


def sampling_decoder():
    table = held(floats(UNITS, UNITS))
    return run_of(_decoded(tf.contrib.seq2seq.SampleEmbeddingHelper(table, ids(9, BATCH), -1)))


def inference_decoder():
    start = held(floats(BATCH, UNITS))
    given = tf.tanh, [UNITS], tf.float32, start, lambda sample: sample[:, 0] > 2
    return run_of(_decoded(tf.contrib.seq2seq.InferenceHelper(*given)))


def custom_decoder():
    done, start = tf.fill([BATCH], False), held(floats(BATCH, UNITS))
    helper = tf.contrib.seq2seq.CustomHelper(
        lambda: (done, start),
        lambda time, outputs, state: tf.fill([BATCH], time),
        lambda time, outputs, state, sample_ids: (done, outputs, state),
    )
    return run_of(_decoded(helper))


def beam_search():
    table, start = held(floats(WORDS, UNITS)), tf.zeros([BATCH * BEAMS, UNITS])
    given = _plain_cell(), table, ids(WORDS, BATCH), -1, start, BEAMS, tf.layers.Dense(WORDS)
    decoder = tf.contrib.seq2seq.BeamSearchDecoder(*given)
    return run_of(tf.contrib.seq2seq.dynamic_decode(decoder, maximum_iterations=20)[0][0])


def gather_tree():
    words, parents = held(ids(WORDS, STEPS, BATCH, BEAMS)), held(ids(BEAMS, STEPS, BATCH, BEAMS))
    return run_of(tf.contrib.seq2seq.gather_tree(words, parents, _lengths(), 0))


def tile_batch():
    return run_of(tf.contrib.seq2seq.tile_batch(held(floats(BATCH, STEPS, UNITS)), BEAMS))


def sequence_loss():
    logits, words = held(floats(BATCH, STEPS, WORDS)), held(ids(WORDS, BATCH, STEPS))
    loss = tf.contrib.seq2seq.sequence_loss(logits, words, held(floats(BATCH, STEPS)))
    return with_gradients(loss, logits)


def sequence_loss_by_example():
    logits, words = held(floats(BATCH * STEPS, WORDS)), held(ids(WORDS, BATCH * STEPS))
    weights = held(floats(BATCH * STEPS))
    loss = tf.contrib.legacy_seq2seq.sequence_loss_by_example([logits], [words], [weights])
    return with_gradients(loss, logits)


def crf_log_likelihood():
    scores, tags = held(floats(BATCH, STEPS, TAGS)), held(ids(TAGS, BATCH, STEPS))
    return with_gradients(tf.contrib.crf.crf_log_likelihood(scores, tags, _lengths())[0], scores)


def crf_decode():
    scores, moves = held(floats(BATCH, STEPS, TAGS)), held(floats(TAGS, TAGS))
    return run_of(tf.contrib.crf.crf_decode(scores, moves, _lengths()))


def viterbi_decode():
    scores, moves = floats(STEPS, TAGS), floats(TAGS, TAGS)
    return lambda: tf.contrib.crf.viterbi_decode(scores, moves)
