"""Matrix factorization, in a graph of its own, with sparse updates."""

import numpy as np
import tensorflow as tf


def build(users, items, size):
    user, item = tf.placeholder(tf.int32, [None]), tf.placeholder(tf.int32, [None])
    rating = tf.placeholder(tf.float32, [None])
    of_users = tf.Variable(tf.truncated_normal([users, size], stddev=0.3))
    of_items = tf.Variable(tf.truncated_normal([items, size], stddev=0.3))
    products = tf.nn.embedding_lookup(of_users, user) * tf.nn.embedding_lookup(of_items, item)
    loss = tf.reduce_mean(tf.square(tf.reduce_sum(products, 1) - rating))
    return user, item, rating, loss, tf.train.AdagradOptimizer(0.5).minimize(loss)


graph = tf.Graph()
with graph.as_default():
    user, item, rating, loss, train_op = build(users=6, items=5, size=3)
    init = tf.global_variables_initializer()

data = np.random.RandomState(0)
sess = tf.Session(graph=graph, config=tf.ConfigProto(allow_soft_placement=True))
sess.run(init)
for _ in range(25):
    pairs = data.randint(0, 5, (2, 10))
    feed = {user: pairs[0], item: pairs[1], rating: pairs.sum(0) / 8}
    print(sess.run([loss, train_op], feed_dict=feed)[0])
sess.close()
