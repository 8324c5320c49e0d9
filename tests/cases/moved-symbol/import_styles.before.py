import tensorflow
import tensorflow.train as training
from tensorflow import (
    Session,  # runs things
    float32,
    gfile,
    log as ln,
)
from tensorflow.app import flags
from tensorflow.distribute import ReduceOp

logging = tensorflow.logging
drop = tensorflow.nn.dropout


def run(x):
    logging.info(flags.FLAGS.name, gfile.Exists("a"), ReduceOp.SUM)
    return Session().run(training.AdamOptimizer().minimize(drop(ln(x), 0.5)), float32)
