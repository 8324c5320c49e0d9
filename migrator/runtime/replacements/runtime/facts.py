import functools
import sys

import tensorflow as tf


@functools.cache
def _tf1_is_built_with_cuda():
    """Whether CUDA can be used. TensorFlow 1 had a package without it; 2 says True with no GPU."""
    return tf.test.is_built_with_cuda() and bool(tf.config.list_physical_devices("GPU"))


@functools.lru_cache(1)
def _tf1_read_ops(modules_loaded):
    from tensorflow.core.framework import op_def_pb2
    from tensorflow.python.client import pywrap_tf_session

    listed = pywrap_tf_session.TF_GetBuffer(pywrap_tf_session.TF_GetAllOpList())
    return {op.name: op for op in op_def_pb2.OpList.FromString(listed).op}


def _tf1_registered_ops():
    """The definition of every op by its name, as op_def_registry.get_registered_ops gave."""
    return _tf1_read_ops(len(sys.modules))  # Each library of ops adds a module.
