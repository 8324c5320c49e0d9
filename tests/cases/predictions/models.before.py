import tensorflow as tf


class Net(tf.keras.Sequential):
    def label(self, rows):
        return self.predict_classes(rows, verbose=0)


def labels(models, rows):
    return map(models[0].predict_classes, rows)
