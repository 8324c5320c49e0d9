"""Standalone Keras. This is a script, so that it gets the patches with its switch."""

import keras
import numpy as np
import tensorflow as tf
from keras import backend as K
from keras.layers.recurrent import _generate_dropout_mask
from keras.legacy import interfaces
from keras.utils import conv_utils, generic_utils

_ROWS = np.ones([256, 32], np.float32)


def _model():
    layers = [keras.layers.Dense(64, input_dim=32), keras.layers.BatchNormalization()]
    model = keras.Sequential([*layers, keras.layers.Dropout(0.1), keras.layers.Dense(32)])
    model.compile(keras.optimizers.SGD(lr=0.01, clipnorm=1.0), "mse", metrics=["mae"])
    return model


def building_a_model():
    def build():
        with tf.Graph().as_default():
            _model()

    return build


def training_step():
    K.clear_session()
    model = _model()
    return lambda: model.train_on_batch(_ROWS, _ROWS, sample_weight=_ROWS[:, 0])


def epoch():
    K.clear_session()
    model = _model()
    return lambda: model.fit(_ROWS, _ROWS, verbose=0)


def saving_weights():
    K.clear_session()
    model = _model()
    return lambda: model.save_weights("weights")


def batch_dot():
    K.clear_session()
    stacks = K.variable(np.ones([32, 8, 32, 32]))
    run = K.function([], [K.batch_dot(stacks, stacks)[0]])
    return lambda: run([])


def dim_ordering():
    return lambda: K.common.set_image_dim_ordering(K.common.image_dim_ordering())


def lists():
    return lambda: generic_utils.unpack_singleton(generic_utils.to_list(3))


def get_updates_support():
    @interfaces.legacy_get_updates_support
    def get_updates(self, loss, params):
        return params

    return lambda: get_updates(None, loss=0, params=[])


_model().predict(_ROWS)


def custom_cell():
    @interfaces.legacy_recurrent_support
    def masks(self, shape):
        shape = generic_utils.transpose_shape(shape, "channels_first", (1,))
        keras.initializers._compute_fans([conv_utils.deconv_length(5, 2, 3, "same", None), 2])
        return _generate_dropout_mask(K.ones(shape), 0.5, count=4)

    def build():
        with tf.Graph().as_default():
            masks(None, (8, 4, 2))

    return build
