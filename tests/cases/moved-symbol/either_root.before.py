import os

if os.environ.get("NEW"):
    import tensorflow.compat.v1 as tf
else:
    import tensorflow as tf

tf.set_random_seed(1)
