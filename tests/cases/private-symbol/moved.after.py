import tensorflow as tf
from tensorflow.python.data.experimental.ops import distribute
from tensorflow import distribute as context
from tensorflow.python.framework import tensor_shape
from tensorflow.python.ops.array_ops import ones
from tensorflow import stack
from tensorflow.python.ops import ref_variable
from tensorflow.python.trackable import base


class Shard(base.Trackable):
    def split(self, dataset):
        assert context.has_strategy() and tf.nest.is_nested([tf.Tensor, ref_variable.RefVariable])
        tf.compat.v1.while_loop(len, len, [stack([ones([])])], [tensor_shape.TensorShape([])])
        return distribute._LegacyRebatchDataset(dataset, num_replicas=2)
