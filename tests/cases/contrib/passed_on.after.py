import shared_names

import tensorflow as tf
import tf_slim as slim

flat = tf.nest.flatten(slim.get_variables())
