import tensorflow as tf


def configure(strategy, case, x):
    options = tf.data.Options()
    options.autotune.enabled = False
    options.experimental_optimization.map_vectorization.enabled = True  # finding
    case.assertShapeEqual(input_a=x, input_b=tf.keras.layers.Dense(2)(x))
    return strategy.run(len)
