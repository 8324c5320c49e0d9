"""Helpers whose work is done in Python. A call is one use, unless it loops."""

import fractions
import gzip
import inspect
import os
import pydoc
import tempfile
import types

import numpy as np
import tensorflow as tf
from parts import BATCH, UNITS, building, floats, ids
from tensorflow.contrib.learn.python.learn.utils import input_fn_utils
from tensorflow.examples.tutorials.mnist import input_data
from tensorflow.python.framework import op_def_registry, tensor_shape


def promoted_integers():
    pixels = ids(256, 100).astype(np.uint8)
    return lambda: [pixel + 1 for pixel in pixels]


def promoted_floats():
    losses = np.zeros(100, np.float32)
    return lambda: [loss * 1e30 for loss in losses]


def promoted_small_array():
    weights = np.ones(8, np.float32)
    return lambda: [weights / np.sqrt(size) for size in range(1, 101)]


def promoted_small_image():
    pixels = np.ones([8, 8], np.uint8)
    return lambda: pixels * 300


def sum_of_pixels():
    pixels = ids(256, 1000).astype(np.uint8)
    return lambda: sum(pixels)


def ragged_rows():
    sentences = ["a b c " * (1 + number % 9) for number in range(100)]
    return lambda: np.array([each.split() for each in sentences])


def even_rows():
    sentences = ["a b c " * 5] * 100
    return lambda: np.array([each.split() for each in sentences])


def histogram():
    values, edges = floats(1000), [-3, 0, 1, 3]
    return lambda: np.histogram(values, edges, normed=True)


def _applied(function, *arguments):
    return lambda: function(*arguments)


def asfarray():
    return _applied(np.asfarray, [1, 2])


def asscalar():
    return _applied(np.asscalar, floats(1))


def in1d():
    return _applied(np.in1d, ids(50, 100), ids(50, 20))


def msort():
    return _applied(np.msort, floats(100))


def cast():
    return lambda: np.cast["float32"]([1, 2])


def scalar_types():
    return lambda: (np.issctype(float), np.issubsctype("f", float), np.issubclass_(int, float))


def constants():
    return lambda: (np.NZERO, np.PZERO, np.sctypes["int"], tf.estimator.ModeKeys.TRAIN)


def gcd():
    return _applied(fractions.gcd, 1920, 1080)


def getargspec():
    return _applied(inspect.getargspec, floats)


def locate():
    return lambda: pydoc.locate("tensorflow.train.AdamOptimizer")


def hparams():
    def configure():
        settings = tf.contrib.training.HParams(rate=0.1, layers=[1], name="a")
        return settings.parse("rate=0.2,layers=[2,3]").values()

    return configure


def vocabulary():
    texts = [" ".join(map(str, row)) for row in ids(500, 100, 20)]
    make = tf.contrib.learn.preprocessing.VocabularyProcessor
    return lambda: list(make(20, 1).fit_transform(texts))


def mnist():
    folder = tempfile.mkdtemp()
    for name, shape in (("images-idx3", [1000, 28, 28]), ("labels-idx1", [1000])):
        header = np.array([0x800 + len(shape), *shape], ">u4").tobytes()
        for part in ("train", "t10k"):
            with gzip.open(os.path.join(folder, f"{part}-{name}-ubyte.gz"), "wb") as file:
                file.write(header + bytes(int(np.prod(shape))))
    return lambda: input_data.read_data_sets(folder, validation_size=10).train.next_batch(BATCH)


def shapes():
    scalar = tensor_shape.scalar
    return lambda: (scalar(), tensor_shape.vector(3), tensor_shape.matrix(2, 3))


def name_scope():
    return lambda: tf.contrib.framework.get_name_scope()


def registered_ops():
    return lambda: op_def_registry.get_registered_ops()["MatMul"]


def is_built_with_cuda():
    return lambda: tf.test.is_built_with_cuda()


def unique_names():
    def track():
        tracker = tf.contrib.checkpoint.UniqueNameTracker()
        for each in held:
            tracker.track(each, "part")

    held = [tf.train.Checkpoint() for _ in range(100)]
    return track


def early_stopping():
    callback = tf.keras.callbacks.EarlyStopping(patience=10**9, baseline=0.0)
    callback.set_model(types.SimpleNamespace())
    callback.on_train_begin()
    return lambda: callback.on_epoch_end(1, {"val_loss": 1.0})


def slim_batch_norm():
    return building(lambda: tf.contrib.slim.batch_norm(tf.zeros([BATCH, UNITS])))


def serving_inputs():
    def build():
        tf.contrib.learn.build_parsing_serving_input_fn({"a": tf.VarLenFeature(tf.int64)})()
        input_fn_utils.build_default_serving_input_fn({"b": tf.zeros([1, UNITS])})()

    return building(build)


def estimator_spec():
    def build():
        head = tf.contrib.estimator.regression_head()
        head.create_estimator_spec({}, tf.estimator.ModeKeys.PREDICT, tf.zeros([BATCH, 1]))

    return building(build)


def estimator_name():
    return lambda: tf.estimator.EstimatorSpec


def event_files():
    os.makedirs("log", exist_ok=True)
    summary = tf.Summary(value=[{"tag": "loss", "simple_value": 1.0}]).SerializeToString()
    with tf.summary.FileWriter("log") as log:
        for step in range(100):
            log.add_summary(summary, step)

    def read():
        tf.contrib.testing.FakeSummaryWriter("log").add_summary(summary, 1)
        events = tf.contrib.testing.latest_summaries("log")
        return tf.contrib.testing.simple_values_from_events(events, ["loss"])

    return read


def _classifier():
    return tf.keras.Sequential([tf.keras.layers.Dense(10, input_shape=[UNITS])]), floats(
        BATCH, UNITS
    )


def predict_classes():
    model, rows = _classifier()
    return lambda: model.predict_classes(rows)


def predict_proba():
    model, rows = _classifier()
    model.add(tf.keras.layers.Softmax())
    return lambda: model.predict_proba(rows)
