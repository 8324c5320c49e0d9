"""Two dense layers with dropout and weight decay, trained by Adam."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 6).astype("float32")
kinds = (rows[:, 0] * rows[:, 1] > 0).astype("int64")

first = keras.layers.Dense(24, "relu")
second = keras.layers.Dense(2)
model = keras.Sequential([keras.Input((6,)), first, keras.layers.Dropout(0.2), second])
optimizer = keras.optimizers.Adam(0.01, epsilon=1e-8)


def loss_of(x, y, training=False):
    errors = tf.nn.sparse_softmax_cross_entropy_with_logits(y, model(x, training=training))
    decay = 0.02 * tf.nn.l2_loss(first.kernel)
    return tf.reduce_mean(errors) + decay


@tf.function
def train_step(x, y):
    with tf.GradientTape() as tape:
        loss = loss_of(x, y, training=True)
    gradients = tape.gradient(loss, model.trainable_variables)
    optimizer.apply(gradients, model.trainable_variables)
    return loss


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(train_step(rows[batch], kinds[batch]).numpy())
    print(loss_of(rows[64:], kinds[64:]).numpy())


if __name__ == "__main__":
    train()
