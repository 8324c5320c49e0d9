"""Decoders, attention, and losses over sequences."""

import os
import sys

import numpy as np
import tensorflow as tf
from tf_keras.api._v1.keras.__internal__.legacy import rnn_cell

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_500be2_support import (
    _tf1_BasicDecoder, _tf1_GreedyEmbeddingHelper, _tf1_TrainingHelper,
    _tf1_crf_decode, _tf1_dynamic_decode, _tf1_graph_mode_for,
    _tf1_rnn_decoder, _tf1_sequence_loss, _tf1_tile_batch)
from _tf1_500be2_support_keras import _tf1_AttentionWrapper, _tf1_LuongAttention

MEMORY = np.cos(np.arange(24, dtype=np.float32)).reshape(2, 3, 4)


class DecodingTest(tf.test.TestCase):
    def setUp(self):
        super(DecodingTest, self).setUp()
        _tf1_graph_mode_for(self)
        tf.compat.v1.get_variable_scope().set_initializer(
            tf.compat.v1.random_uniform_initializer(-1, 1, seed=2))
        self.cell = rnn_cell.GRUCell(4)

    def value_of(self, tensors):
        with self.cached_session():
            self.evaluate(tf.compat.v1.global_variables_initializer())
            return self.evaluate(tensors)

    def decoded(self, cell, helper):
        decoder = _tf1_BasicDecoder(cell, helper, cell.zero_state(2, tf.float32))
        return self.value_of(_tf1_dynamic_decode(decoder, maximum_iterations=5))

    def test_teacher_forcing_stops_at_each_length(self):
        _, _, lengths = self.decoded(self.cell, _tf1_TrainingHelper(MEMORY, [3, 1]))
        self.assertAllEqual([3, 1], lengths)

    def test_greedy_decoding_takes_the_best(self):
        helper = _tf1_GreedyEmbeddingHelper(tf.eye(4), [0, 1], end_token=9)
        outputs, _, _ = self.decoded(self.cell, helper)
        self.assertAllEqual(outputs.rnn_output.argmax(-1), outputs.sample_id)

    def test_attention_ignores_padding(self):
        attention = _tf1_LuongAttention(4, tf.constant(MEMORY), [3, 2])
        cell = _tf1_AttentionWrapper(self.cell, attention)
        _, state, _ = self.decoded(cell, _tf1_TrainingHelper(MEMORY, [2, 2]))
        self.assertAllClose([1, 1], state.alignments.sum(1))
        self.assertEqual(0, state.alignments[1, 2])

    def test_each_row_is_repeated_for_its_beams(self):
        tiled = _tf1_tile_batch(tf.constant([1, 2]), 2)
        self.assertAllEqual([1, 1, 2, 2], self.value_of(tiled))

    def test_loss_of_even_logits(self):
        weights = tf.sequence_mask([3, 1], dtype=tf.float32)
        loss = _tf1_sequence_loss(tf.zeros([2, 3, 4]), tf.zeros([2, 3], tf.int32), weights)
        self.assertAllClose(np.log(4), self.value_of(loss))

    def test_the_old_decoder(self):
        steps, start = tf.unstack(MEMORY, axis=1), self.cell.zero_state(2, tf.float32)
        outputs, state = self.value_of(
            _tf1_rnn_decoder(steps, start, self.cell)
        )
        self.assertAllClose(outputs[-1], state)

    def test_a_chain_without_transitions_takes_each_best_tag(self):
        tags, _ = _tf1_crf_decode(
            tf.constant(MEMORY), tf.zeros([4, 4]), tf.constant([3, 3])
        )
        self.assertAllEqual(MEMORY.argmax(-1), self.value_of(tags))
