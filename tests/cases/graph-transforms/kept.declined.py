"""There is no need for quantize_weights here."""
from tensorflow.tools.graph_transforms import TransformGraph

shrunk = TransformGraph(None, [], [], ["strip_unused_nodes", "fold_batch_norms"])
