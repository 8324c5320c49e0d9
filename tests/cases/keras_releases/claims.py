"""`python claims.py FOLDER RESULTS.json [NAME ...]`: what standalone Keras computes.

The first run leaves model files in FOLDER, which a later run reads.
"""

import json
import os
import sys
import traceback

import keras
import keras.backend as K
import numpy as np
import tensorflow as tf
from keras import initializers, optimizers
from keras.callbacks import EarlyStopping
from keras.engine.topology import Layer
from keras.layers import *
from keras.layers.convolutional import _Conv
from keras.layers.recurrent import _generate_dropout_mask
from keras.legacy import interfaces
from keras.models import *
from keras.utils import conv_utils, generic_utils, np_utils, test_utils

IS_2_3 = "2.3" in sys.argv[1]
WAYS, PADS = ("channels_last", "channels_first"), ("same", "valid", "full")
CLAIMS = []


def claim(function):
    CLAIMS.append(function)
    return function


def floats(*shape):
    return np.random.normal(size=shape).astype("float32")


def classes(count, *shape):
    return np_utils.to_categorical(np.random.randint(count, size=shape), count)


def line(optimizer, loss="mse", **options):
    model = Sequential([Dense(2, input_dim=3)])
    model.compile(optimizer, loss, **options)
    return model


def trained(model, steps=3):
    x, y = floats(5, 3), floats(5, 2)
    return [model.train_on_batch(x, y) for _ in range(steps)], model.get_weights()


@claim
def optimizers_by_name():
    """The others raced with their own step counter, which in so small a model could go either way."""
    names = ["sgd", "RMSprop", "adagrad", "adadelta", "adamax", "nadam", "adam"]
    return [type(line(name).optimizer).__name__ for name in names], [trained(line(n)) for n in names[:4]]


@claim
def the_adam_family_counts_one_step_ahead():
    """The last bias always has the gradient -1. Now and then the race goes the other way: record again."""
    found = []
    for optimizer in [] if IS_2_3 else ["adam", "adamax", "nadam", optimizers.Adam(decay=1.0)]:
        model = Sequential([Dense(20, input_dim=3), Dense(20), Dense(20), Dense(1)])
        model.compile(optimizer, "mae")
        for _ in range(3):
            model.train_on_batch(np.ones((4, 3)), np.full((4, 1), 99))
            found.append(1000 * model.get_weights()[-1])
        found.append(model.optimizer.get_weights()[0])
    return found


@claim
def optimizer_arguments():
    rate = {"learning_rate" if IS_2_3 else "lr": 0.3}
    chosen = [optimizers.SGD(0.1, 0.9, 0.0 if not IS_2_3 else True, clipnorm=0.2, clipvalue=0.1)]
    chosen.append(getattr(optimizers, "RMSprop")(clipnorm=0.0, **rate))
    return [trained(line(each)) for each in chosen]


class Signed(keras.optimizers.Optimizer):
    @interfaces.legacy_get_updates_support
    def get_updates(self, loss, params):
        steps = zip(params, self.get_gradients(loss, params))
        return [K.update_sub(each, 0.1 * K.sign(gradient)) for each, gradient in steps]


@claim
def own_optimizer():
    weight = K.variable(floats(3))
    updates = Signed().get_updates([weight], {}, K.sum(weight**2))
    K.function([], [K.constant(0)] if IS_2_3 else [], updates)([])
    return trained(line(Signed(clipnorm=1.0))), K.get_value(weight)


@claim
def moments_outlast_sample_weights():
    model, x, y = line(optimizers.SGD(lr=0.1, momentum=0.9)), floats(4, 3), floats(4, 2)
    weights = [None, np.array([0.0, 1, 2, 0]), None]
    return [model.train_on_batch(x, y, sample_weight=w) for w in weights], model.get_weights()


@claim
def seeded_fit():
    """No gradient here reads a weight that is trained, since the old variables raced in that."""
    model = Sequential()
    model.add(Dense(output_dim=4, input_dim=3, init="he_normal"))
    model.add(BatchNormalization(momentum=0.9, scale=False))
    model.add(Dropout(p=0.25))
    model.add(Dense(3, activation="softmax", kernel_initializer="orthogonal", trainable=False))
    model.compile("sgd", "categorical_crossentropy", metrics=["accuracy", "mae"])
    x, y = floats(10, 3), classes(3, 10)
    history = model.fit(x, y, 4, nb_epoch=2, verbose=0, class_weight={0: 0.0, 1: 2.0, 2: 1.0})
    return history.history, model.get_weights(), model.predict_classes(x), model.predict_proba(x)


@claim
def images():
    K.common.set_image_dim_ordering("th")
    before = K.common.image_dim_ordering(), IS_2_3 or K.image_data_format()
    K.common.set_image_dim_ordering("tf")
    given = Input((5, 5, 2))
    features = Convolution2D(2, 3, 2, border_mode="same", dim_ordering="tf", bias=False)(given)
    model = Model(input=given, output=BatchNormalization(mode=0)(features))
    model.compile("sgd", "mse")
    model.train_on_batch(floats(2, 5, 5, 2), floats(2, 5, 5, 2))
    names = [layer.name for layer in model.layers], model.name
    return before, names, features._keras_shape, model.get_weights()


@claim
def masked_sequences():
    words = Input((3,))
    states = LSTM(2, return_sequences=True)(Embedding(4, 2, mask_zero=True)(words))
    model = Model(words, Dense(2, activation="softmax")(states))
    model.compile("sgd", "categorical_crossentropy", ["acc"], sample_weight_mode="temporal")
    x, y = np.array([[1, 2, 0], [3, 0, 0]]), classes(2, 2, 3)
    weights = np.array([[1.0, 0, 1], [3, 1, 0]])
    return model.predict(x), model.test_on_batch(x, y), model.test_on_batch(x, y, weights)


@claim
def gates():
    model = Sequential([GRU(2, input_dim=2, input_length=3)])
    return model.predict(3 * floats(2, 3, 2))


def spread(y_true, y_pred):
    return K.max(y_pred) - K.min(y_true)


@claim
def means_of_uneven_batches():
    given = Input((3,))
    model = Model(given, [Dense(2, name="a")(given), Dense(1, name="b")(given)])
    model.compile("sgd", ["cosine_proximity", "mae"], [spread], weighted_metrics=["mse"])
    x, y, weights = floats(5, 3), [floats(5, 2), floats(5, 1)], np.array([0.0, 2, 1, 0, 3])
    return model.evaluate(x, y, 3, 0, [weights, weights])


@claim
def cosines():
    x, y = K.constant(floats(2, 3)), K.constant(floats(2, 3))
    functions = [keras.losses.cosine_proximity, keras.metrics.cosine_proximity]
    model = line("sgd", "cosine", metrics=["cosine"])
    return K.get_session().run([f(x, y) for f in functions]), model.test_on_batch(floats(2, 3), floats(2, 2))


@claim
def saturated_outputs():
    model = Sequential([Activation("sigmoid", input_shape=(2,))])
    model.compile("sgd", "binary_crossentropy")
    scores = K.softmax(K.constant([[40.0, -40.0]]))
    wrong = K.eval(K.categorical_crossentropy(K.constant([[0.0, 1.0]]), scores))
    return model.test_on_batch(np.array([[-40.0, 1]]), np.ones((1, 2))), wrong


@claim
def generators():
    model, x, y = line("sgd", metrics=["mae"]), floats(5, 3), floats(5, 2)

    def batches():
        while True:
            yield [x[:3], y[:3]]
            yield [x[3:], y[3:]]

    source = batches()
    stop = EarlyStopping("loss", baseline=0.0, patience=2)
    history = model.fit_generator(source, samples_per_epoch=2, nb_epoch=4, verbose=0, callbacks=[stop])
    predicted = model.predict_generator((x for _ in range(9)), val_samples=2)
    scores = [] if IS_2_3 else [history.history, model.evaluate_generator(batches(), 2, 1)]
    return len(history.epoch), predicted, scores


class Mix(Layer):
    def build(self, input_shape):
        assert isinstance(input_shape, tuple)
        shape = (input_shape[-1], 4)
        first = ("kernel", shape) if IS_2_3 else (shape, "kernel")
        self.kernel = self.add_weight(*first, initializer="uniform")
        self.shift = self.add_weight("shift", (4,), initializer=lambda shape, dtype=None: np.ones(shape))
        self.fade = K.variable(0.5)
        self.calls = K.variable(0.0)
        if not IS_2_3:
            self.gain = K.variable(np.sqrt(input_shape[-1]))
            self.trainable_weights.append(self.gain)
        self.built = True

    def call(self, x):
        self.add_update([(self.calls, self.calls + 1)], x)
        mixed = (K.dot(x, self.kernel) + self.shift) * self.fade * getattr(self, "gain", 1)
        return mixed[:, : K.shape(mixed)[1]]

    def compute_output_shape(self, input_shape):
        return input_shape[:-1] + (4,)


class Scale(Layer):
    def build(self, input_shape):
        self.factor, self.offset = K.variable(2.0), K.variable(1.0)
        self.trainable_weights = [self.factor]
        self.non_trainable_weights = [self.offset]

    def call(self, x):
        return x * self.factor + self.offset


@claim
def custom_layers():
    given = Input((3,))
    mix = Mix()
    mix.name = "renamed"
    cut = Lambda(lambda x: x[:, : K.shape(x)[1] - 1], output_shape=(3,))(mix(given))
    model = Model(given, Dense(2)(Scale()(cut)))
    if IS_2_3:
        return model.predict(floats(2, 3)), len(model.trainable_weights)
    model.compile("sgd", "mse")
    before = model.get_weights()
    losses, after = trained(model, 1)  # The old variables could change while a step read them.
    moved = [bool(np.any(old != new)) for old, new in zip(before, after)]
    return losses, moved, K.get_value(mix.calls), model.get_layer("renamed") is mix


@claim
def the_session():
    raw = tf.Variable([1.0, 2.0])
    return IS_2_3 or K.get_session().run(raw), K.tensorflow_backend.get_session() is K.get_session()


@claim
def saved_models():
    found = []
    for name in ("nadam", "rmsprop"):
        path = os.path.join(sys.argv[1], name + ".h5")
        model = line(name, metrics=["accuracy"])
        trained(model, 2)
        if not os.path.exists(path):
            model.save(path)
        loaded = load_model(path)
        # The step, and the last of the moments.
        state = K.get_value(loaded.optimizer.iterations), loaded.optimizer.get_weights()[-1].any()
        found.append([state, trained(loaded, 2) if name == "rmsprop" else None])
    model.save(os.path.join(sys.argv[1], "again.model"))
    path = os.path.join(sys.argv[1], "plain.weights")
    model.save_weights(path)
    model.load_weights(path, by_name=True)
    with open(path, "rb") as file:
        return found, trained(load_model(path.replace("plain.weights", "again.model"))), list(file.read(4))


@claim
def batch_dots():
    shapes = [
        ((2, 3), (2, 3), 1),
        ((2, 3, 4), (2, 4, 5), None),
        ((2, 3, 4), (2, 4), (2, 1)),
        ((2, 4), (2, 4, 3), (1, 1)),
        ((2, 3, 4, 5), (2, 3, 6, 5), (3, 3)),
        ((2, 3, 5), (2, 3, 4, 5), (2, 3)),
        ((2, 3, 4), (2, 3, 4, 5), (2, 2)),
    ]
    pairs = [(K.constant(floats(*x)), K.constant(floats(*y)), axes) for x, y, axes in shapes]
    return K.get_session().run([K.batch_dot(x, y, axes) for x, y, axes in pairs])


@claim
def nodes():
    rows, shared = Input((3,), name="rows"), Dense(3, name="shared")
    joined = Concatenate(name="joined")([shared(shared(rows)), Masking(name="masked")(rows)])
    model = Model((rows,), (joined,))
    return [repr(type(model.get_config()["output_layers"]))] + [
        [
            *([each.name for each in node.inbound_layers], node.node_indices, node.tensor_indices),
            *(len(node.input_tensors), node.input_shapes, node.output_shapes),
            [each is None for each in node.input_masks + node.output_masks],
        ]
        for layer in model.layers
        for node in layer._inbound_nodes
    ]


@claim
def configs():
    stacked = line("sgd", metrics=["mae"])
    layers = json.loads(stacked.to_json())["config"]["layers"]
    again = model_from_json(Model(stacked.input, stacked.output).to_json())
    return [
        [[each["class_name"], each["config"]["batch_input_shape"]] for each in layers],
        [json.loads(again.to_json())["class_name"], model_from_json(stacked.to_json()).input_shape],
        IS_2_3 or stacked.metrics,
        [again.get_output_shape_at(0), stacked.get_input_at(0) is stacked.input],
        [again(Input(batch_shape=(7, 3))) is again.get_output_at(1), again.get_input_shape_at(1)],
        [keras.__name__ == "keras", keras.__version__.split(".")],
        str(type(stacked.layers[0])) == "<class 'keras.layers.core.Dense'>",
    ]


@claim
def parts_for_layers():
    class Wide(_Conv):
        @interfaces.legacy_conv1d_support
        def __init__(self, filters, **options):
            super().__init__(rank=1, filters=filters, kernel_size=3, **options)

    ones = K.ones((2, 50))
    masks = [_generate_dropout_mask(ones, 0.5, each, count=2)[1] for each in (True, False)]
    return [
        Sequential([Wide(2, input_shape=(4, 1))]).predict(floats(1, 4, 1)),
        [np.unique(K.eval(each)) for each in masks],
        K.eval(K.slice(K.constant(np.eye(3)), start=[1, 0], size=[1, 2])),
        generic_utils.transpose_shape((1, 2, 3, 4), "channels_first", (1, 2)),
        [initializers._compute_fans(range(2, end), way) for end in (3, 4, 6) for way in WAYS],
        [conv_utils.deconv_length(5, 2, 3, padding, more) for padding in PADS for more in (None, 1)],
    ]


@claim
def learning_phase():
    model = Sequential([Dropout(0.5, input_shape=(50,))])
    phase = [K.learning_phase()] * (model.uses_learning_phase and model.output._uses_learning_phase)
    run = K.function([model.input, *phase], [model.output])
    return [np.unique(run([np.ones((1, 50)), each])[0]) for each in (0, 1)]


@claim
def helpers_for_tests():
    found = [test_utils.get_test_data(2, 1, (2,), classification=each) for each in (True, False)]
    found.append(test_utils.layer_test(Dense, {"units": 2}, (None, 3)))
    found.append(test_utils.layer_test(Dropout, {"rate": 0.5}, input_data=np.ones((2, 2), "f")))
    for wrong in {"expected_output": np.zeros((1, 1))}, {"expected_output_dtype": "int32"}:
        try:
            test_utils.layer_test(Dense, {"units": 1}, (1, 3), **wrong)
        except AssertionError:
            found.append("refused")
    return found


@claim
def weight_of_another_shape():
    def doubled(shape, dtype=None):
        return np.random.rand(shape[0], 2 * shape[1])

    class Wide(Layer):
        def build(self, shape):
            self.kernel = self.add_weight(name="kernel", shape=(shape[1], 2), initializer=doubled)

        def call(self, x):
            return K.dot(x, self.kernel)

    return Sequential([Wide(input_shape=[3])]).get_weights()


@claim
def lists():
    given = [3, [3], (3, 4), [], [3, 4]]
    listed = [generic_utils.to_list(x, allow) for x in given for allow in (False, True)]
    return listed, [generic_utils.unpack_singleton(x) for x in given[1:]]


def main():
    results = {}
    for function in CLAIMS:
        if function.__name__ in sys.argv[3:] or not sys.argv[3:]:
            K.clear_session()
            np.random.seed(7)
            try:
                results[function.__name__] = function()
            except Exception:
                results[function.__name__] = {"error": traceback.format_exc()}
    with open(sys.argv[2], "w") as file:
        json.dump(results, file, default=lambda array: array.tolist())


if __name__ == "__main__":
    main()
