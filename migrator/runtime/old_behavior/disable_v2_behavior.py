def _tf1_disable_v2_behavior():
    """Switches a program that can also run without TensorFlow."""
    from importlib.util import find_spec

    if find_spec("tensorflow"):
        import tensorflow.compat.v1 as v1

        v1.disable_v2_behavior()
