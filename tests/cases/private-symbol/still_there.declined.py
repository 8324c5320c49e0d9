from tensorflow.python.framework import constant_op, dtypes
from tensorflow.python.ops import array_ops, math_ops

half = math_ops.div(array_ops.where([True], [1], [2]), constant_op.constant(2, dtypes.int32))
