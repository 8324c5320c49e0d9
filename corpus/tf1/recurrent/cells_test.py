"""Recurrent cells, their wrappers, and the loops that unroll them."""

import numpy as np
import tensorflow as tf
from tensorflow.contrib import rnn

STEPS = np.sin(np.arange(24, dtype=np.float32)).reshape(2, 4, 3)
LENGTHS = [4, 2]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


class CellsTest(tf.test.TestCase):
    def value_of(self, build):
        with tf.variable_scope("model", initializer=tf.constant_initializer(0.25)):
            tensors = build(tf.constant(STEPS))
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            return sess.run(tensors)

    def unrolled(self, cell, **options):
        return self.value_of(lambda x: tf.nn.dynamic_rnn(cell, x, dtype=tf.float32, **options))

    def test_first_step_of_a_plain_cell(self):
        outputs, _ = self.unrolled(tf.nn.rnn_cell.BasicRNNCell(1))
        self.assertAllClose(np.tanh(STEPS[:, 0].sum(1) / 4), outputs[:, 0, 0])

    def test_first_step_of_an_lstm(self):
        outputs, _ = self.unrolled(tf.nn.rnn_cell.BasicLSTMCell(1))
        z = STEPS[:, 0].sum(1) / 4
        self.assertAllClose(sigmoid(z) * np.tanh(sigmoid(z) * np.tanh(z)), outputs[:, 0, 0])

    def test_the_gates_of_a_gru_start_open(self):
        outputs, _ = self.unrolled(rnn.GRUCell(1))
        z = STEPS[:, 0].sum(1) / 4
        self.assertAllClose((1 - sigmoid(z + 1)) * np.tanh(z), outputs[:, 0, 0])

    def test_the_state_is_the_last_output(self):
        outputs, state = self.unrolled(rnn.LSTMCell(2))
        self.assertAllClose(outputs[:, -1], state.h)

    def test_outputs_past_the_length_are_zero(self):
        outputs, state = self.unrolled(rnn.GRUCell(2), sequence_length=LENGTHS)
        self.assertAllEqual(np.zeros((2, 2)), outputs[1, 2:])
        self.assertAllClose(outputs[1, 1], state[1])

    def test_time_first(self):
        outputs, state = self.unrolled(rnn.GRUCell(5), time_major=True)
        self.assertAllClose(outputs[-1], state)

    def test_a_projection_narrows_the_output(self):
        outputs, state = self.unrolled(rnn.LSTMCell(4, num_proj=2, use_peepholes=True))
        self.assertEqual([(2, 4, 2), (2, 4)], [outputs.shape, state.c.shape])

    def test_a_stack_has_a_state_for_each_layer(self):
        _, states = self.unrolled(tf.nn.rnn_cell.MultiRNNCell([rnn.GRUCell(n) for n in (2, 3)]))
        self.assertEqual([(2, 2), (2, 3)], [state.shape for state in states])

    def test_a_residual_cell_adds_its_input(self):
        outputs, state = self.unrolled(rnn.ResidualWrapper(rnn.BasicRNNCell(3)))
        self.assertAllClose(state + STEPS[:, -1], outputs[:, -1])

    def test_dropout_that_keeps_all(self):
        outputs, state = self.unrolled(rnn.DropoutWrapper(rnn.GRUCell(2), output_keep_prob=1.0))
        self.assertAllClose(state, outputs[:, -1])

    def test_a_highway_carries_some_of_its_input(self):
        outputs, state = self.unrolled(rnn.HighwayWrapper(rnn.BasicRNNCell(3)))
        self.assertNotAllClose(state, outputs[:, -1])

    def test_an_output_projection(self):
        outputs, _ = self.unrolled(rnn.OutputProjectionWrapper(rnn.BasicRNNCell(2), 7))
        self.assertEqual((2, 4, 7), outputs.shape)

    def test_static_and_dynamic_agree(self):
        def both(x):
            cell = rnn.BasicLSTMCell(2)
            listed, _ = rnn.static_rnn(cell, tf.unstack(x, axis=1), dtype=tf.float32)
            return tf.stack(listed, 1), tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)[0]

        self.assertAllClose(*self.value_of(both))

    def test_the_backward_state_is_at_the_start(self):
        cells = rnn.GRUCell(2), rnn.GRUCell(2)
        outputs, states = self.value_of(
            lambda x: tf.nn.bidirectional_dynamic_rnn(*cells, x, LENGTHS, dtype=tf.float32)
        )
        self.assertAllClose(outputs[1][:, 0], states[1])

    def test_a_state_is_fed_back(self):
        cell = rnn.BasicLSTMCell(2)
        fed, start = tf.placeholder(tf.float32, [2, None, 3]), cell.zero_state(2, tf.float32)
        with tf.variable_scope("model", initializer=tf.constant_initializer(0.25)):
            _, end = tf.nn.dynamic_rnn(cell, fed, initial_state=start)
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            half = sess.run(end, {fed: STEPS[:, :2]})
            in_halves = sess.run(end, {fed: STEPS[:, 2:], start: half})
            self.assertAllClose(sess.run(end, {fed: STEPS}), in_halves)

    def test_names_of_variables(self):
        self.unrolled(rnn.BasicLSTMCell(2))
        names = [variable.op.name for variable in tf.global_variables()]
        self.assertEqual(["model/rnn/basic_lstm_cell/" + end for end in ("kernel", "bias")], names)
