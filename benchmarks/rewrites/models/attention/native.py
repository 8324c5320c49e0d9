"""One head of self-attention, trained by Adam."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 5, 3).astype("float32")
kinds = (rows[:, 0, 0] + rows[:, -1, 1] > 0).astype("int64")


class Attention(keras.Model):
    def __init__(self):
        super().__init__()
        self.to_keys, self.to_queries, self.to_values = (keras.layers.Dense(8) for _ in range(3))
        self.out = keras.layers.Dense(2)

    def call(self, x):
        keys, queries = self.to_keys(x), self.to_queries(x)
        scores = tf.einsum("bqd,bkd->bqk", queries, keys) / 8**0.5
        weights = tf.nn.softmax(scores)
        mixed = tf.reduce_mean(weights @ self.to_values(x), 1)
        return self.out(mixed)


model = Attention()
model(rows[:1])
optimizer = keras.optimizers.Adam(0.01, epsilon=1e-8)


def loss_of(x, y):
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, model(x)))


@tf.function
def train_step(x, y):
    with tf.GradientTape() as tape:
        loss = loss_of(x, y)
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
