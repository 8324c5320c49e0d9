from tensorflow.tools import graph_transforms

STEPS = [
    "fold_constants",
    "round_weights(num_steps=256)",  # finding
    "remove_device quantize_nodes",  # finding
]
shrunk = graph_transforms.TransformGraph(None, [], [], STEPS)
