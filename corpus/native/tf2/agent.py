"""Q-learning with a target network, in a class that keeps its own session."""

import keras
import numpy as np
import tensorflow as tf


class Network(keras.Model):
    def __init__(self, name, actions):
        super().__init__()
        self.scope_name = name
        self.hidden_layer = keras.layers.Dense(8, activation=tf.nn.relu)
        self.dense = keras.layers.Dense(actions)

    def call(self, state):
        with tf.name_scope(self.scope_name):
            hidden = self.hidden_layer(state)
            return self.dense(hidden)


class Agent(keras.layers.Layer):
    def __init__(self, features, actions, rate=0.01):
        super().__init__()
        self.features, self.actions, self.rate = features, actions, rate
        self._build()

    def _build(self):
        self.state_spec = tf.TensorSpec([None, self.features], tf.float32)
        self.wanted_spec = tf.TensorSpec([None, self.actions], tf.float32)
        self.online = Network("online", self.actions)
        self.evaluate_q = tf.function(self.evaluate_q,
                                      input_signature=[self.state_spec])
        self.target = Network("target", self.actions)
        self.evaluate_q_target = tf.function(
            self.evaluate_q_target, input_signature=[self.state_spec])
        self.optimizer = keras.optimizers.SGD(self.rate)
        self.train_step = tf.function(
            self.train_step, input_signature=[self.state_spec, self.wanted_spec])

    def act(self, state):
        return np.argmax(self.evaluate_q(state[np.newaxis]).numpy())

    def learn(self, states, rewards):
        wanted = rewards + 0.9 * self.evaluate_q_target(states).numpy()
        return self.train_step(states, wanted).numpy()

    def compute_q(self, state):
        return self.online(state)

    @tf.function
    def copy(self):
        online = self.online.trainable_variables
        target = self.target.trainable_variables
        return [t.assign(o) for t, o in zip(target, online)]

    def evaluate_q(self, state):
        return self.compute_q(state)

    def evaluate_q_target(self, state):
        return self.target(state)

    def train_step(self, state, wanted):
        with tf.GradientTape() as tape:
            q = self.compute_q(state)
            loss = tf.reduce_mean(tf.math.squared_difference(wanted, q))
        variables = self.online.trainable_variables
        gradients = tape.gradient(loss, variables)
        self.optimizer.apply(gradients, variables)
        return loss


world = np.random.RandomState(0)
agent = Agent(features=3, actions=2)
agent.train_step.get_concrete_function()  # Makes the variables.
agent.evaluate_q_target.get_concrete_function()  # Makes the variables.
for step in range(24):
    if step % 8 == 0:
        agent.copy()
    states = world.randn(6, 3)
    print(agent.act(states[0]), agent.learn(states, states[:, :2]))
