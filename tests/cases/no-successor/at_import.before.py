import tensorflow as tf
from tensorflow.contrib import quantize  # finding
from tensorflow.contrib import seq2seq

DEFAULT = tf.contrib.opt.ShampooOptimizer(0.1)  # finding


class Cell(tf.contrib.rnn.UGRNNCell):  # finding
    @tf.contrib.framework.deprecated_thing("soon")  # finding
    def step(self, helper=tf.contrib.learn.Experiment):  # finding
        quantize.create_training_graph()  # finding
        print(f"{tf.contrib.opt.ShampooOptimizer}")  # finding
        return tf.contrib.image.translate(helper)  # finding
