"""A generative adversarial network, with an Adam for each player."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = (data.randn(64, 2) * [0.5, 2] + [3, -1]).astype("float32")

d_hidden, d_out = keras.layers.Dense(16, tf.nn.leaky_relu), keras.layers.Dense(1)
discriminator = keras.Sequential([keras.Input((2,)), d_hidden, d_out])
g_hidden, g_out = keras.layers.Dense(16, "relu"), keras.layers.Dense(2)
generator = keras.Sequential([keras.Input((2,)), g_hidden, g_out])
d_optimizer = keras.optimizers.Adam(0.01, beta_1=0.5, epsilon=1e-8)
g_optimizer = keras.optimizers.Adam(0.01, 0.5, epsilon=1e-8)


def loss_for(label, logits):
    labels = label * tf.ones_like(logits)
    return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels, logits))


@tf.function
def train_step(x):
    with tf.GradientTape() as tape:
        fake = generator(tf.random.normal([32, 2]))
        d_loss = loss_for(0.9, discriminator(x)) + loss_for(0.0, discriminator(fake))
    d_optimizer.apply(tape.gradient(d_loss, discriminator.weights), discriminator.weights)
    with tf.GradientTape() as tape:
        g_loss = loss_for(1.0, discriminator(generator(tf.random.normal([32, 2]))))
    g_optimizer.apply(tape.gradient(g_loss, generator.weights), generator.weights)
    return d_loss, g_loss


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        for loss in train_step(rows[batch]):
            print(loss.numpy())


if __name__ == "__main__":
    train()
