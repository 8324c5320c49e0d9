import tf_keras
from . import layers

model = tf_keras.Sequential([layers.dense])
