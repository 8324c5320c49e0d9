"""Decoders, attention, and losses over sequences."""

import numpy as np
import tensorflow as tf
from tensorflow.contrib import seq2seq

MEMORY = np.cos(np.arange(24, dtype=np.float32)).reshape(2, 3, 4)


class DecodingTest(tf.test.TestCase):
    def setUp(self):
        super(DecodingTest, self).setUp()
        tf.get_variable_scope().set_initializer(tf.random_uniform_initializer(-1, 1, seed=2))
        self.cell = tf.nn.rnn_cell.GRUCell(4)

    def value_of(self, tensors):
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            return sess.run(tensors)

    def decoded(self, cell, helper):
        decoder = seq2seq.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32))
        return self.value_of(seq2seq.dynamic_decode(decoder, maximum_iterations=5))

    def test_teacher_forcing_stops_at_each_length(self):
        _, _, lengths = self.decoded(self.cell, seq2seq.TrainingHelper(MEMORY, [3, 1]))
        self.assertAllEqual([3, 1], lengths)

    def test_greedy_decoding_takes_the_best(self):
        helper = seq2seq.GreedyEmbeddingHelper(tf.eye(4), [0, 1], end_token=9)
        outputs, _, _ = self.decoded(self.cell, helper)
        self.assertAllEqual(outputs.rnn_output.argmax(-1), outputs.sample_id)

    def test_attention_ignores_padding(self):
        attention = seq2seq.LuongAttention(4, tf.constant(MEMORY), [3, 2])
        cell = seq2seq.AttentionWrapper(self.cell, attention)
        _, state, _ = self.decoded(cell, seq2seq.TrainingHelper(MEMORY, [2, 2]))
        self.assertAllClose([1, 1], state.alignments.sum(1))
        self.assertEqual(0, state.alignments[1, 2])

    def test_each_row_is_repeated_for_its_beams(self):
        tiled = tf.contrib.seq2seq.tile_batch(tf.constant([1, 2]), 2)
        self.assertAllEqual([1, 1, 2, 2], self.value_of(tiled))

    def test_loss_of_even_logits(self):
        weights = tf.sequence_mask([3, 1], dtype=tf.float32)
        loss = seq2seq.sequence_loss(tf.zeros([2, 3, 4]), tf.zeros([2, 3], tf.int32), weights)
        self.assertAllClose(np.log(4), self.value_of(loss))

    def test_the_old_decoder(self):
        steps, start = tf.unstack(MEMORY, axis=1), self.cell.zero_state(2, tf.float32)
        outputs, state = self.value_of(
            tf.contrib.legacy_seq2seq.rnn_decoder(steps, start, self.cell)
        )
        self.assertAllClose(outputs[-1], state)

    def test_a_chain_without_transitions_takes_each_best_tag(self):
        tags, _ = tf.contrib.crf.crf_decode(
            tf.constant(MEMORY), tf.zeros([4, 4]), tf.constant([3, 3])
        )
        self.assertAllEqual(MEMORY.argmax(-1), self.value_of(tags))
