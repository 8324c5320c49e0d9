import re

import tensorflow as tf
import tf_keras

model = tf.keras.Sequential()
model.compile(tf_keras.optimizers.legacy.Adam(), "mse")
model.compile(loss="mse",
              optimizer=tf_keras.optimizers.legacy.Adagrad(initial_accumulator_value=0.0))
re.compile("adam")
