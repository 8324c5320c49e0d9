import tensorflow as tf
from sklearn.linear_model import LogisticRegression


class Wrapper:
    kind = tf.keras.Sequential

    def label(self, rows):
        return self.predict_proba(rows)


def scores(rows):
    model = LogisticRegression()
    return model.predict_proba(rows)
