from tensorflow.python.framework import ops
from tensorflow.python.framework import test_util

x = ops.convert_to_tensor(1, None, "x", preferred_dtype="int64")
both_modes = test_util.run_in_graph_and_eager_modes()
