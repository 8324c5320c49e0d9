# migrator: support module, format 1, checksum ff470f66
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import tf_keras


def _tf1_image_dim_ordering():
    """The image data format, in the words of Keras 1."""
    return "th" if tf_keras.backend.image_data_format() == "channels_first" else "tf"
