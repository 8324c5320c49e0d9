import tensorflow.compat.v1 as tf

flat = tf.layers.flatten(tf.placeholder(tf.float32, [1, 2, 2]))
