"""What has no successor."""

import tensorflow as tf
from tensorflow.tools.graph_transforms import TransformGraph
from tensorflow.tools.quantization import quantize_graph


def shrink(graph_def):
    tf.contrib.quantize.create_eval_graph()
    quantize_graph.main([])
    return TransformGraph(graph_def, ["image"], ["scores"], ["quantize_weights"])


def require_the_first_version():
    if not tf.__version__.startswith("1."):
        raise ImportError("this needs contrib")


def cluster():
    return tf.test.create_local_cluster(1, 1)
