import tf_keras


class _tf1_cosine_similarity(tf_keras.losses.CosineSimilarity):
    """The cosine itself, as in TensorFlow 1.15. Keras now gives its negative."""

    def call(self, y_true, y_pred):
        return -super().call(y_true, y_pred)
