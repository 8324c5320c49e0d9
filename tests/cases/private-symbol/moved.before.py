from tensorflow.python.data.experimental.ops import distribute
from tensorflow.python.distribute import distribution_strategy_context as context
from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.ops import control_flow_ops, variables
from tensorflow.python.ops.array_ops import ones, stack
from tensorflow.python.training.tracking import base
from tensorflow.python.util import nest


class Shard(base.Trackable):
    def split(self, dataset):
        assert context.has_strategy() and nest.is_sequence([ops.Tensor, variables.RefVariable])
        control_flow_ops.while_loop(len, len, [stack([ones([])])], [tensor_shape.scalar()])
        return distribute._RebatchDataset(dataset, num_workers=2, use_fallback=False)
