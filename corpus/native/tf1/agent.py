"""Q-learning with a target network, in a class that keeps its own session."""

import numpy as np
import tensorflow as tf


class Agent:
    def __init__(self, features, actions, rate=0.01):
        self.features, self.actions, self.rate = features, actions, rate
        self._build()
        online = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope="online")
        target = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope="target")
        self.copy_op = [tf.assign(t, o) for t, o in zip(target, online)]
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def _network(self, state, name):
        with tf.variable_scope(name):
            hidden = tf.layers.dense(state, 8, tf.nn.relu)
            return tf.layers.dense(hidden, self.actions)

    def _build(self):
        self.state = tf.placeholder(tf.float32, [None, self.features])
        self.wanted = tf.placeholder(tf.float32, [None, self.actions])
        self.q = self._network(self.state, "online")
        self.q_target = self._network(self.state, "target")
        self.loss = tf.reduce_mean(tf.squared_difference(self.wanted, self.q))
        self.train_op = tf.train.GradientDescentOptimizer(self.rate).minimize(self.loss)

    def act(self, state):
        return np.argmax(self.sess.run(self.q, {self.state: state[np.newaxis]}))

    def learn(self, states, rewards):
        wanted = rewards + 0.9 * self.sess.run(self.q_target, {self.state: states})
        feeds = {self.state: states, self.wanted: wanted}
        _, loss = self.sess.run([self.train_op, self.loss], feeds)
        return loss


world = np.random.RandomState(0)
agent = Agent(features=3, actions=2)
for step in range(24):
    if step % 8 == 0:
        agent.sess.run(agent.copy_op)
    states = world.randn(6, 3)
    print(agent.act(states[0]), agent.learn(states, states[:, :2]))
