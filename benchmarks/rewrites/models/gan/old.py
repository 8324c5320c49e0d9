"""A generative adversarial network, with an Adam for each player."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = (data.randn(64, 2) * [0.5, 2] + [3, -1]).astype("float32")


def discriminator(points):
    with tf.variable_scope("discriminator", reuse=tf.AUTO_REUSE):
        hidden = tf.layers.dense(points, 16, tf.nn.leaky_relu, name="hidden")
        return tf.layers.dense(hidden, 1, name="out")


def loss_for(label, logits):
    labels = label * tf.ones_like(logits)
    return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits))


x = tf.placeholder(tf.float32, [32, 2])
with tf.variable_scope("generator"):
    inner = tf.layers.dense(tf.random_normal([32, 2]), 16, tf.nn.relu, name="hidden")
    fake = tf.layers.dense(inner, 2, name="out")
on_fake = discriminator(fake)
d_loss = loss_for(0.9, discriminator(x)) + loss_for(0.0, on_fake)
g_loss = loss_for(1.0, on_fake)
d_weights, g_weights = map(tf.trainable_variables, ("discriminator", "generator"))
d_op = tf.train.AdamOptimizer(0.01, 0.5).minimize(d_loss, var_list=d_weights)
g_op = tf.train.AdamOptimizer(0.01, 0.5).minimize(g_loss, var_list=g_weights)

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(sess.run([d_op, d_loss], {x: rows[batch]})[1])
        print(sess.run([g_op, g_loss])[1])


if __name__ == "__main__":
    train()
