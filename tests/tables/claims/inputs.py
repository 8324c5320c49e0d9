"""What the cases may use besides `tf` and `np`. It runs on both versions, and is not migrated."""

import contextlib
import gzip
import itertools
import os
import types
import unittest
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as v1
from tensorflow.python.eager import context

V = np.float32([1, 2, 4])
M = np.float32([[0, 3, 1], [2, 5, 4]])
X = np.sin(np.arange(32)).astype(np.float32).reshape(1, 4, 4, 2)
K = np.cos(np.arange(16)).astype(np.float32).reshape(2, 2, 2, 2)
IDS = np.arange(16).reshape(4, 4) % 2
WEIGHTS = np.float32(np.arange(16).reshape(4, 4) % 3) * np.float32([1, 1, 1, 0])

CONFIG = v1.ConfigProto(
    device_count={"GPU": 0},
    graph_options={"rewrite_options": {"disable_meta_optimizer": True}},
)

state = {"rank_is_known": True, "has_input": False}


def t(value):
    state["has_input"] = True
    value = v1.constant(value, name="given")
    shape = value.shape if state["rank_is_known"] else None
    return v1.placeholder_with_default(value, shape, name="input")


def sparse():
    return v1.SparseTensor([[0, 0], [0, 2], [1, 1]], t(V), [2, 3])


def example(values=(3, 4)):
    numbers = v1.train.Feature(int64_list=v1.train.Int64List(value=values))
    return v1.train.Example(features={"feature": {"a": numbers}}).SerializeToString()


def file(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def mnist():
    Path("mnist").mkdir(exist_ok=True)
    images, labels = np.arange(7 * 4).reshape(7, 2, 2) * 9, np.arange(7)
    for part, (kind, array) in itertools.product(
        ("train", "t10k"), (("images", images), ("labels", labels))
    ):
        data = (
            np.array([0x800 + array.ndim, *array.shape], ">u4").tobytes()
            + np.uint8(array).tobytes()
        )
        Path(f"mnist/{part}-{kind}-idx{array.ndim}-ubyte.gz").write_bytes(gzip.compress(data))
    return "mnist"


def files():
    return {str(path): path.is_file() and path.read_text() for path in Path().rglob("*")}


def records(*lists):
    with v1.io.TFRecordWriter("records") as writer:
        for record in map(example, lists) if lists else [example()]:
            writer.write(record)
    return "records"


def checkpoint():
    with v1.Graph().as_default(), v1.Session() as session:
        session.run(v1.Variable(V, name="v").initializer)
        return v1.train.Saver().save(session, os.path.abspath("model"), write_meta_graph=False)


def fails(call):
    """The kind of error that `call` raises, if any."""
    try:
        call()
    except Exception as error:
        return type(error).__name__
    return None


def within(manager, call):
    with manager:
        return call()


def eagerly(call):
    return within(context.eager_mode(), call)


def after(check):
    return within(v1.control_dependencies([check]), lambda: v1.constant(1, name="checked"))


def unnamed(result):
    """For a function whose inner ops TensorFlow itself changed, so that their names are lost."""
    return v1.nest.map_structure(lambda each: v1.identity(each, name="result"), result)


def filled(build):
    """Builds with variables that are the same on every run."""
    start = v1.constant_initializer(0.3)
    return within(v1.variable_scope("filled", initializer=start), build)


def unrolled(cell):
    """The outputs and states of a recurrent cell, and the gradient with respect to its inputs."""
    steps = [v1.constant(step + 1) for step in X[0, :3]]
    outputs, final = filled(lambda: v1.nn.static_rnn(cell, steps, dtype=v1.float32))
    results = [*outputs, *v1.nest.flatten(final), *v1.gradients(outputs, steps)]
    return [v1.identity(each, name="result") for each in results]


def layout(network, size):
    """The shapes of a network's result and variables, in a graph that is never run."""
    with v1.Graph().as_default():
        result = v1.nest.flatten(network(v1.zeros([1, size, size, 3])))[0]
        return result.shape, {each.name: each.shape for each in v1.global_variables()}


def with_policy(set_policy, read):
    from tensorflow.python.keras.engine import base_layer_utils as old

    with contextlib.ExitStack() as stack:
        if v1.__version__.startswith("1."):
            old.enable_v2_dtype_behavior()
            stack.callback(old.disable_v2_dtype_behavior)
        else:
            from tf_keras.src.engine import base_layer_utils as new

            new.enable_v2_dtype_behavior()
            stack.callback(new.disable_v2_dtype_behavior)
        set_policy("float64")
        stack.callback(set_policy, None)
        return read()


def runs(decorator):
    """Whether each run of a test under `decorator` is eager."""
    seen = []

    class Case(v1.test.TestCase):
        @decorator
        def test(self):
            seen.append(v1.executing_eagerly())

    within(v1.Graph().as_default(), lambda: Case("test").run(unittest.TestResult()))
    return seen


def varied(build):
    """Builds with variables that differ from one entry to the next, and are always the same."""

    def wavy(shape, dtype=v1.float32, partition_info=None):
        sizes = v1.TensorShape(shape).as_list()
        return v1.constant(np.sin(1.7 * np.arange(np.prod(sizes)) + 1).reshape(sizes), dtype)

    with v1.variable_scope("varied", initializer=wavy):
        result = build()
    for each in v1.global_variables():
        if "random" in each.initial_value.name:  # It insisted on an initializer of its own.
            v1.add_to_collection(v1.GraphKeys.TABLE_INITIALIZERS, each.assign(wavy(each.shape)))
    return result


def tensors(result):
    """The tensors of a structure, under names that do not depend on how they were made."""
    leaves = [x.stack() if isinstance(x, v1.TensorArray) else x for x in v1.nest.flatten(result)]
    return [v1.identity(each, name="result") for each in leaves]


def transformed(transform, images, steps, start="images"):
    """What a small network gives after `steps`, and the ops that it then has."""
    with v1.Graph().as_default() as graph:
        given = v1.placeholder(v1.float32, [None, 4, 4, 2], "images")
        v1.negative(given, "unused")
        with v1.device("/device:CPU:0"):
            checked = v1.check_numerics(v1.identity(given), "odd", "checked")
        scaled = v1.nn.conv2d(checked, v1.sin(K), [1] * 4, "SAME") * v1.constant(V[1:])
        moments = [v1.constant(V[:2] + each) for each in range(4)]
        filtered = v1.nn.conv2d(scaled, v1.constant(K), [1] * 4, "SAME")
        normed = v1.nn.fused_batch_norm(filtered, *moments, is_training=False)[0]
        with v1.control_dependencies([v1.no_op("first")]):
            twice = v1.nn.relu(normed) * v1.nn.relu(normed)
        v1.identity(twice, "result")
    result = transform(graph.as_graph_def(), [start], ["result"], [steps])
    with v1.Graph().as_default(), v1.Session(config=CONFIG) as session:
        v1.import_graph_def(result, name="")
        ops = sorted(node.op + node.device for node in result.node if node.op != "Const")
        return session.run("result:0", {start + ":0": images}), ops


def learned(build):
    """What a model gives, and the gradient of that for each of its variables."""
    results = tensors(varied(build))
    gradients = v1.gradients(results, v1.trainable_variables(), unconnected_gradients="zero")
    return results + tensors([v1.convert_to_tensor(each) for each in gradients])


def recurrent(make_cell, steps=X[0]):
    """What a cell gives in a loop, and the gradient with respect to its inputs."""
    given = v1.constant(steps)
    outputs, final = varied(lambda: v1.nn.dynamic_rnn(make_cell(), given, dtype=v1.float32))
    return tensors([outputs, final, v1.gradients(outputs * outputs, given)])


def trained(make_optimizer, **options):
    """Three steps for each kind of variable and of gradient, with every variable afterwards."""
    results = []
    for is_resource, is_sparse in itertools.product((False, True), repeat=2):
        with v1.Graph().as_default(), v1.Session() as session:
            made = [v1.Variable(M - 2, name=name, use_resource=is_resource) for name in "ab"]
            step = v1.train.create_global_step()
            # It does not read the variables, with which a weight decay would race.
            rows = v1.placeholder(v1.int32, [None])
            size, odd = v1.constant([2, 3]), v1.cast(v1.size(rows) % 2, v1.float32)
            gradient = v1.IndexedSlices(v1.gather(M - 2.5, rows) * (1 - 3 * odd), rows, size)
            if not is_sparse:
                gradient = v1.unsorted_segment_sum(gradient.values, rows, 2)
            optimizer, chosen = make_optimizer(), dict.fromkeys(options, made[:1])
            try:
                train = optimizer.apply_gradients([(gradient, x) for x in made], step, **chosen)
            except NotImplementedError:
                continue
            session.run(v1.global_variables_initializer())
            for fed in [0, 0], [1], [1, 0]:
                session.run(train, {rows: fed})
            if hasattr(optimizer, "swapping_saver"):
                path = optimizer.swapping_saver().save(session, os.path.abspath("swapped"))
                v1.train.Saver().restore(session, path)
            results.append(session.run({each.name: each for each in v1.global_variables()}))
    return results


def served(input_fn, feed):
    """The features for `feed`, with the names and shapes of the placeholders."""
    with v1.Graph().as_default(), v1.Session() as session:
        features, labels, inputs = input_fn()
        fed = {key: (each.name, each.shape) for key, each in inputs.items()}
        return session.run(features, dict.fromkeys(inputs.values(), feed)), labels, fed


def queued(build):
    """The batches that queue runners give, until they end or there are three."""
    with v1.Graph().as_default():
        batch, batches = build(), []
        with v1.train.MonitoredSession() as session:
            while len(batches) < 3 and not session.should_stop():
                batches.append(session.run(batch))
        return batches


def events(entries=((2, 0.5), (3, 1.5), (1, 2.5)), folder="log"):
    with v1.Graph().as_default(), v1.summary.FileWriter(folder) as log:
        for step, value in entries:
            log.add_summary(summary(value), step)
    return folder


def summary(value):
    return v1.Summary(value=[{"tag": "loss", "simple_value": value}]).SerializeToString()


def patched(patch, call):
    """Calls `call` with a helper in force that patches TensorFlow."""
    with contextlib.ExitStack() as stack:
        patch(stack)
        return call()


def stopped(callback, logs):
    """The epoch in which `callback` stops a training with these `logs`, and the final weights."""
    model = types.SimpleNamespace(stop_training=False, weights=None)
    model.get_weights = lambda: model.weights
    model.set_weights = lambda weights: setattr(model, "weights", list(weights))
    callback.set_model(model)
    callback.on_train_begin()
    for epoch, entry in enumerate(logs):
        model.weights = [epoch]
        callback.on_epoch_end(epoch, entry)
        if model.stop_training:
            break
    callback.on_train_end()
    return model.stop_training, callback.stopped_epoch, model.weights


def stepped(optimizer, gradients, rows):
    """Every variable after dense steps on one, and after steps on `rows` of another."""
    made = [v1.Variable(v1.ones(gradients.shape[1:]), name=name) for name in ("dense", "sparse")]
    given = v1.placeholder(v1.float32, gradients.shape[1:])
    some = v1.IndexedSlices(v1.gather(given, rows), v1.constant(rows), v1.shape(given))
    train = optimizer.apply_gradients(list(zip([given, some], made)), v1.train.create_global_step())
    with v1.Session(config=CONFIG) as session:
        session.run(v1.global_variables_initializer())
        for gradient in gradients:
            session.run(train, {given: gradient})
        return session.run({each.name: each for each in v1.global_variables()})


def optimizer_settings(optimizer):
    """Its class, and those of its settings that 1.15 has."""
    known = "learning_rate momentum rho beta_1 beta_2 epsilon initial_accumulator_value"
    settings = optimizer.get_config()
    return type(optimizer).__name__, [float(settings.get(key, -1)) for key in known.split()]
