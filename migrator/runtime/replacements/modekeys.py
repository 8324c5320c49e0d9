class _tf1_ModeKeys:
    """The modes of a model function, as tf.estimator.ModeKeys named them."""

    TRAIN = "train"
    EVAL = "eval"
    PREDICT = INFER = "infer"
