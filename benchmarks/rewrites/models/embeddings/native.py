"""Embeddings of words, whose sparse updates Adagrad makes."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randint(0, 200, (96, 4))
kinds = (rows.sum(1) > 400).astype("int64")

table = keras.layers.Embedding(200, 8, keras.initializers.RandomUniform(-1, 1))
mean = keras.layers.GlobalAveragePooling1D()
out = keras.layers.Dense(2)
model = keras.Sequential([keras.Input((4,), dtype="int64"), table, mean, out])
optimizer = keras.optimizers.Adagrad(0.5, epsilon=0.0)


def loss_of(x, y):
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, model(x)))


@tf.function
def train_step(x, y):
    with tf.GradientTape() as tape:
        loss = loss_of(x, y)
    gradients = tape.gradient(loss, model.trainable_variables)
    gradients = [tf.convert_to_tensor(each) for each in gradients]  # Sums the rows of one word.
    optimizer.apply(gradients, model.trainable_variables)
    return loss


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(train_step(rows[batch], kinds[batch]).numpy())
    print(loss_of(rows[64:], kinds[64:]).numpy())


if __name__ == "__main__":
    train()
