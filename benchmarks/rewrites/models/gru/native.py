"""A GRU whose last state is classified, trained by RMSProp."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 5, 3).astype("float32")
kinds = (rows[:, 0, 0] + rows[:, -1, 1] > 0).astype("int64")

gru = keras.layers.GRU(
    8,
    reset_after=False,
    kernel_initializer=keras.initializers.RandomUniform(-0.3, 0.3),
    recurrent_initializer=keras.initializers.RandomUniform(-0.3, 0.3),
)
out = keras.layers.Dense(2)
model = keras.Sequential([keras.Input((5, 3)), gru, out])
optimizer = keras.optimizers.RMSprop(0.02, epsilon=1e-10)
optimizer.build(model.trainable_variables)
for mean_square in optimizer.variables[2:]:
    mean_square.assign(tf.ones(mean_square.shape))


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
