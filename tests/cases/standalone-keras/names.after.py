from tf_keras.api._v1 import keras
from tf_keras.api._v1.keras import backend as KTF
from tf_keras.src.optimizers import optimizer_v1 as optimizers
from tf_keras import regularizers
from tf_keras import Model as Container
from tf_keras.layers import InputSpec
from tf_keras.src.layers.merging.base_merge import _Merge
import tensorflow as tf
import tf_keras
from tf_keras import utils as np_utils
from tf_keras.api._v1 import keras as keras_v1
from tf_keras.src.optimizers import optimizer_v1


def parts(config, x, name):
    KTF.set_session(tf.compat.v1.Session())
    yield tf_keras.__version__, tf_keras.layers.Layer, keras_v1.layers.BatchNormalization
    yield (tf_keras.layers.Dense(2, kernel_regularizer=regularizers.l2(l2=0.1)),
           tf_keras.models.Sequential(), tf_keras.backend.sum(x))
    yield getattr(optimizers, name)(lr=0.1), tf_keras.optimizers.get(name), optimizer_v1.Adam()
    yield np_utils.to_categorical(x), tf_keras.backend.int_shape(x)[1], Container, InputSpec, _Merge
    yield tf_keras.utils.legacy.deserialize_keras_object(config, module_objects={})
    yield keras.initializers.VarianceScaling(2.0, distribution='normal')
    x._keras_shape = None
