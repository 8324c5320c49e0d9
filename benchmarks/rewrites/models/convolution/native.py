"""A convolution with batch normalization, trained with momentum."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 8, 8, 2).astype("float32")
kinds = (rows[:, :4].mean((1, 2, 3)) > 0).astype("int64")

conv = keras.layers.Conv2D(6, 3, padding="same")
norm = keras.layers.BatchNormalization(momentum=0.9)
pool = keras.layers.MaxPooling2D(2)
out = keras.layers.Dense(2)
parts = [conv, norm, keras.layers.ReLU(), pool, keras.layers.Flatten(), out]
model = keras.Sequential([keras.Input((8, 8, 2)), *parts])
optimizer = keras.optimizers.SGD(0.02, momentum=0.9)


def loss_of(x, y, training=False):
    logits = model(x, training=training)
    return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, logits))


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
