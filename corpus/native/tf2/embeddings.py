"""Matrix factorization, in a graph of its own, with sparse updates."""

import keras
import numpy as np
import tensorflow as tf


users = 6
items = 5
size = 3
user_spec = tf.TensorSpec([None], tf.int32)
item_spec = tf.TensorSpec([None], tf.int32)
rating_spec = tf.TensorSpec([None], tf.float32)
of_users = tf.Variable(tf.random.truncated_normal([users, size], stddev=0.3))
of_items = tf.Variable(tf.random.truncated_normal([items, size], stddev=0.3))
optimizer = keras.optimizers.Adagrad(0.5, epsilon=0.0)


@tf.function(input_signature=[user_spec, item_spec, rating_spec])
def train_step(user, item, rating):
    with tf.GradientTape() as tape:
        products = tf.nn.embedding_lookup(of_users, user) * tf.nn.embedding_lookup(
            of_items, item)
        loss = tf.reduce_mean(tf.square(tf.reduce_sum(products, 1) - rating))
    variables = [of_users, of_items]
    gradients = tape.gradient(loss, variables)
    optimizer.apply([tf.convert_to_tensor(each) for each in gradients], variables)
    return loss


data = np.random.RandomState(0)
for _ in range(25):
    pairs = data.randint(0, 5, (2, 10))
    loss_value = train_step(pairs[0], pairs[1], pairs.sum(0) / 8).numpy()
    print(loss_value)
