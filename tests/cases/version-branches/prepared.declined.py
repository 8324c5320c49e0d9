import tensorflow as tf

print("running on", tf.__version__, tf.placeholder)
if tf.__version__.startswith("2"):
    tf.compat.v1.disable_v2_behavior()


def decode(x):
    return tf.contrib.image.translate(x) if tf.__version__ < "2" else x


if LooseVersion(tf.__version__) < LooseVersion("2.0.0"):
    raise ImportError("needs TensorFlow 2")
HAS_RAGGED = LooseVersion(tf.__version__) >= LooseVersion("1.13.0")
