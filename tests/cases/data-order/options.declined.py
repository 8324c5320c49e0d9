import tensorflow as tf

options = tf.data.Options()
options.experimental_optimization.apply_default_optimizations = False
digits = tf.data.Dataset.range(10).shuffle(10, seed=1).repeat().with_options(options)  # finding
