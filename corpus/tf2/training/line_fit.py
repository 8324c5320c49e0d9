"""A linear model and a test fixture that trains it."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_97e8ad_support import (
    _tf1_data_order, _tf1_graph_mode_for, _tf1_keras_2_2)


class LineModel(object):
    def __init__(self, learning_rate):
        self.x = tf.compat.v1.placeholder(tf.float32, [None], name="x")
        self.y = tf.compat.v1.placeholder(tf.float32, [None], name="y")
        self.slope = tf.compat.v1.Variable(0.0, name="slope")
        self.intercept = tf.compat.v1.Variable(0.0, name="intercept")
        prediction = self.slope * self.x + self.intercept
        self.loss = tf.compat.v1.losses.mean_squared_error(self.y, prediction)
        self.step = tf.compat.v1.train.get_or_create_global_step()
        self.train_op = tf.compat.v1.train.GradientDescentOptimizer(
            learning_rate).minimize(
                self.loss, global_step=self.step
            )


class LineFitTestCase(tf.test.TestCase):
    """Builds a model of y = 2x + 1 and a session before each test."""

    def setUp(self):
        super(LineFitTestCase, self).setUp()
        _tf1_graph_mode_for(self, _tf1_data_order, _tf1_keras_2_2)
        self.model = LineModel(learning_rate=0.25)
        self.feed = {self.model.x: [-1.0, 1.0], self.model.y: [-1.0, 3.0]}
        self.sess = tf.compat.v1.Session()
        self.addCleanup(self.sess.close)
        self.sess.run(tf.compat.v1.global_variables_initializer())

    def train(self, steps):
        for _ in range(steps):
            self.sess.run(self.model.train_op, self.feed)
