import tensorflow as tf

made = []


@tf.contrib.eager.defun
def once():
    if not made:
        made.append(tf.Variable(0.0))


template = tf.make_template("t", once, create_graph_function_=False)
with tf.compat.forward_compatibility_horizon(2048, 1, 1):
    template()
