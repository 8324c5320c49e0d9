import tensorflow as tf


def configure(strategy, case, x):
    options = tf.data.Options()
    options.experimental_optimization.autotune = False
    options.experimental_optimization.map_vectorization.enabled = True  # finding
    case.assertShapeEqual(np_array=x, tf_tensor=tf.keras.layers.Dense(2).apply(x))
    return strategy.experimental_run_v2(len)
