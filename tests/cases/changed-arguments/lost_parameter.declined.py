import tensorflow as tf

tf.autograph.experimental.set_loop_options(back_prop=False)  # finding
limit = tf.placeholder(tf.int32)
