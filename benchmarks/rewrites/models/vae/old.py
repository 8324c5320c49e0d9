"""A variational autoencoder, trained by Adam."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = (data.rand(64, 12) > 0.5).astype("float32")

x = tf.placeholder(tf.float32, [32, 12])
hidden = tf.layers.dense(x, 10, tf.tanh, name="encoder")
mean = tf.layers.dense(hidden, 3, name="mean")
log_variance = tf.layers.dense(hidden, 3, name="log_variance")
code = mean + tf.exp(log_variance / 2) * tf.random_normal([32, 3])
logits = tf.layers.dense(code, 12, name="decoder")
error = tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(labels=x, logits=logits), 1)
divergence = 0.5 * tf.reduce_sum(mean**2 + tf.exp(log_variance) - log_variance - 1, 1)
loss = tf.reduce_mean(error + divergence)
train_op = tf.train.AdamOptimizer(0.01).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(sess.run([train_op, loss], {x: rows[batch]})[1])


if __name__ == "__main__":
    train()
