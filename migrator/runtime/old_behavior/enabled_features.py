def _tf1_enabled_features():
    """Switches on again what imported code had enabled under a pin."""
    import tensorflow.compat.v1 as v1
    from tensorflow.python import tf2

    for feature, is_on in vars(tf2).get("_tf1_enabled", {}).items():
        if is_on:
            getattr(v1, "enable_" + feature)()
