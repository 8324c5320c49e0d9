import keras
import keras.backend.tensorflow_backend as KTF
from keras import optimizers, regularizers
from keras.engine.topology import Container, InputSpec
from keras.layers.core import *
from keras.layers.merge import _Merge
from keras.models import *
from keras.utils import np_utils


def parts(config, x, name):
    KTF.set_session(KTF.tf.Session())
    yield keras.__version__, keras.engine.Layer, keras.layers.normalization.BatchNormalization
    yield Dense(2, kernel_regularizer=regularizers.l2(l=0.1)), Sequential(), K.sum(x)
    yield getattr(optimizers, name)(lr=0.1), optimizers.get(name), keras.optimizers.adam()
    yield np_utils.to_categorical(x), x._keras_shape[1], Container, InputSpec, _Merge
    yield keras.utils.deserialize_keras_object(config, module_objects={})
    yield keras.initializers.VarianceScaling(2.0)
    x._keras_shape = None
