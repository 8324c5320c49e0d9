import keras  # finding
import tensorflow as tf

keras.backend.set_session(tf.Session())
