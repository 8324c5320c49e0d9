"""A recurrent tagger that trains itself."""

import tensorflow as tf


class Tagger:
    def __init__(self, words, tags, units=8):
        self.words = tf.placeholder(tf.int32, [None, None], name="words")
        self.lengths = tf.placeholder(tf.int32, [None], name="lengths")
        self.tags = tf.placeholder(tf.int32, [None, None], name="tags")

        with tf.variable_scope("tagger"):
            table = tf.get_variable("table", [words, units])
            cells = [tf.nn.rnn_cell.BasicLSTMCell(units) for _ in range(2)]
            cell = tf.nn.rnn_cell.MultiRNNCell(cells)
            embedded = tf.nn.embedding_lookup(table, self.words)
            outputs, _ = tf.nn.dynamic_rnn(cell, embedded, self.lengths, dtype=tf.float32)
            self.logits = tf.layers.dense(outputs, tags)

        errors = tf.nn.sparse_softmax_cross_entropy_with_logits(
            labels=self.tags, logits=self.logits
        )
        self.loss = tf.reduce_mean(errors)
        self.step = tf.Variable(0, trainable=False, name="step")

        # Long sentences can give large gradients.
        variables = tf.trainable_variables()
        gradients, _ = tf.clip_by_global_norm(tf.gradients(self.loss, variables), 0.5)
        optimizer = tf.train.AdamOptimizer(0.02)
        self.train_op = optimizer.apply_gradients(zip(gradients, variables), self.step)

    def train(self, sess, words, lengths, tags):
        feeds = {self.words: words, self.lengths: lengths, self.tags: tags}
        return sess.run([self.loss, self.train_op], feeds)[0]

    def predict(self, sess, words, lengths):
        return sess.run(self.logits, {self.words: words, self.lengths: lengths})
