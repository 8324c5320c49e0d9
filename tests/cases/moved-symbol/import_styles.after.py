import tensorflow
# runs things
from tensorflow import (
    float32,
)
from tensorflow.compat.v1 import Session
from tensorflow.math import log as ln
from tensorflow.compat.v1 import flags
ReduceOp = tensorflow.distribute.ReduceOp

logging = tensorflow.compat.v1.logging
drop = tensorflow.compat.v1.nn.dropout


def run(x):
    logging.info(flags.FLAGS.name, tensorflow.io.gfile.exists("a"), ReduceOp.SUM)
    return Session().run(
        tensorflow.compat.v1.train.AdamOptimizer().minimize(drop(ln(x), 0.5)), float32)
