# migrator: support module, format 1, checksum e004067f
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import tf_keras


class _tf1_cosine_similarity(tf_keras.losses.CosineSimilarity):
    """The cosine itself, as in TensorFlow 1.15. Keras now gives its negative."""

    def call(self, y_true, y_pred):
        return -super().call(y_true, y_pred)
