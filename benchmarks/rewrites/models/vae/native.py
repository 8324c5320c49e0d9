"""A variational autoencoder, trained by Adam."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = (data.rand(64, 12) > 0.5).astype("float32")

encoder = keras.layers.Dense(10, "tanh")
to_mean, to_log_variance = keras.layers.Dense(3), keras.layers.Dense(3)
decoder = keras.layers.Dense(12)
for layer, width in ((decoder, 3), (to_log_variance, 10), (to_mean, 10), (encoder, 12)):
    layer.build((None, width))
weights = [w for each in (encoder, to_mean, to_log_variance, decoder) for w in each.weights]
optimizer = keras.optimizers.Adam(0.01, epsilon=1e-8)


def loss_of(x):
    hidden = encoder(x)
    mean, log_variance = to_mean(hidden), to_log_variance(hidden)
    code = mean + tf.exp(log_variance / 2) * tf.random.normal([32, 3])
    error = tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(x, decoder(code)), 1)
    divergence = 0.5 * tf.reduce_sum(mean**2 + tf.exp(log_variance) - log_variance - 1, 1)
    return tf.reduce_mean(error + divergence)


@tf.function
def train_step(x):
    with tf.GradientTape() as tape:
        loss = loss_of(x)
    gradients = tape.gradient(loss, weights)
    optimizer.apply(gradients, weights)
    return loss


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(train_step(rows[batch]).numpy())


if __name__ == "__main__":
    train()
