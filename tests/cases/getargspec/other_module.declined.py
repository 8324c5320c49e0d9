from tensorflow.python.util import tf_inspect

spec = tf_inspect.getargspec(len)
