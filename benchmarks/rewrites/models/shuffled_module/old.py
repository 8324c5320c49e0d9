"""A regression on a shuffled dataset, as a `tf.Module` that Adadelta trains eagerly."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 6).astype("float32")
targets = np.sin(rows[:, :1]) + rows[:, 1:2] * rows[:, 2:3]

batches = tf.data.Dataset.from_tensor_slices((rows, targets)).shuffle(96).batch(16).repeat(4)
x, y = batches.make_one_shot_iterator().get_next()
w1 = tf.get_variable("w1", [6, 6], initializer=tf.random_normal_initializer(stddev=0.4))
w2 = tf.get_variable("w2", [6, 6], initializer=tf.random_normal_initializer(stddev=0.4))
w3 = tf.get_variable("w3", [6, 1], initializer=tf.random_normal_initializer(stddev=0.4))
b = tf.get_variable("b", [6], initializer=tf.constant_initializer(0.1))
inner = tf.nn.elu(tf.matmul(x, w1) + b)
outer = inner + tf.nn.elu(tf.matmul(inner, w2))
loss = tf.losses.huber_loss(y, tf.matmul(outer, w3), delta=0.5)
train_op = tf.train.AdadeltaOptimizer(5.0, epsilon=1e-6).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for _ in range(24):
        print(sess.run([train_op, loss])[1])


if __name__ == "__main__":
    train()
