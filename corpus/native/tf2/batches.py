"""Epochs over a dataset, with slim's layers and momentum."""

import keras
import numpy as np
import tensorflow as tf

features = np.random.RandomState(0).randn(40, 4).astype(np.float32)
dataset = tf.data.Dataset.from_tensor_slices((features, features[:, :1] * features[:, 1:2]))
iterator = iter(dataset.batch(5))
dense_list = []
for width in (8, 4):
    dense_list.append(keras.layers.Dense(width, activation=tf.nn.tanh))
dense_2 = keras.layers.Dense(1)
optimizer = keras.optimizers.SGD(0.05, momentum=0.9)


@tf.function(input_signature=[tf.type_spec_from_value(iterator)])
def train_step(iterator):
    with tf.GradientTape() as tape:
        x, y = iterator.get_next()

        net = x
        for dense in dense_list:
            net = dense(net)
        loss = tf.reduce_mean(tf.square(dense_2(net) - y))
    variables = [
        *[v for layer in tf.nest.flatten(dense_list) if layer for v in layer.trainable_variables],
        *dense_2.trainable_variables]
    gradients = tape.gradient(loss, variables)
    optimizer.apply(gradients, variables)
    return loss


for epoch in range(3):
    iterator = iter(dataset.batch(5))
    while True:
        try:
            error = train_step(iterator).numpy()
        except tf.errors.OutOfRangeError:
            break
    print(epoch, error)
