import tensorflow as tf

nest = tf.contrib.framework.nest
slim = tf.contrib.slim
