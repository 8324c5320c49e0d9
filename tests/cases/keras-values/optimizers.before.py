import re

import tensorflow as tf

model = tf.keras.Sequential()
model.compile("adam", "mse")
model.compile(loss="mse", optimizer="Adagrad")
re.compile("adam")
