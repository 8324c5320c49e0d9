import os

import numpy as np
import tensorflow as tf

from parts import Smoother

STEPS = (0, 1)
inputs = {
    "edges": [tf.sparse_placeholder(tf.float32) for _ in STEPS],
    "nodes": tf.placeholder(tf.float32, [None, 3]),
    "wanted": tf.placeholder(tf.float32, [None, 1]),
    "scale": tf.placeholder_with_default(1.0, []),
}
model = Smoother(inputs, rate=0.05)
saver = tf.train.Saver(model.kept())

nodes = np.sin(np.arange(15.0)).reshape(5, 3)
rings = [([[n, (n + step) % 5] for n in range(5)], np.ones(5), (5, 5)) for step in STEPS]
feeds = {inputs["nodes"]: nodes, inputs["wanted"]: nodes[:, :1]}
for kind in range(len(rings)):
    feeds[inputs["edges"][kind]] = rings[kind]

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    if os.path.exists("smoothed/model.index"):
        saver.restore(sess, "smoothed/model")
    for _ in range(22):
        _, loss = sess.run([model.update, model.loss], feeds)
        print(loss)
    feeds[inputs["scale"]] = 0.5
    print(sess.run(model.loss, feeds))
    saver.save(sess, "smoothed/model")
