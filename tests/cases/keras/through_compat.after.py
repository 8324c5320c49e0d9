import tensorflow.compat.v1 as tf
from tf_keras.api._v1.keras.__internal__.legacy import layers as v1_layers

flat = v1_layers.flatten(tf.placeholder(tf.float32, [1, 2, 2]))
