"""Keras 2.2 as a package of its own, whose numbers must stay."""

import keras
import numpy as np
import pytest
from keras import backend as K
from keras import layers, optimizers
from keras.engine.topology import Layer
from keras.models import Model, Sequential, load_model
from keras.utils.generic_utils import to_list
from numpy.testing import assert_allclose

X = np.array([[1.0, 2.0], [3.0, -4.0]], np.float32)
Y = np.zeros((2, 1), np.float32)


@pytest.fixture(autouse=True)
def fresh_session():
    K.clear_session()


def summing(optimizer="sgd", **options):
    model = Sequential([layers.Dense(1, kernel_initializer="ones", input_dim=2, use_bias=False)])
    model.compile(optimizer, "mse", **options)
    return model


class Shift(Layer):
    def build(self, input_shape):
        self.shift = self.add_weight(name="shift", shape=(input_shape[-1],), initializer="ones")
        super(Shift, self).build(input_shape)

    def call(self, x):
        return x + self.shift


class Sign(optimizers.Optimizer):
    def get_updates(self, loss, params):
        gradients = self.get_gradients(loss, params)
        return [K.update(p, p - K.sign(g)) for p, g in zip(params, gradients)]


def test_the_rate_is_called_lr():
    model = summing(optimizers.SGD(lr=0.1))
    model.train_on_batch(X, Y)
    assert_allclose(model.get_weights()[0], [[1], [0]], atol=1e-6)


def test_momentum_carries_on():
    model = summing(optimizers.SGD(lr=0.01, momentum=0.9))
    losses = [model.train_on_batch(X, Y) for _ in range(3)]
    assert losses[1] - losses[2] > losses[0] - losses[1]


def test_rmsprop_starts_its_mean_square_at_zero():
    model = summing(optimizers.RMSprop(lr=0.1, rho=0.75))
    model.train_on_batch(X[:1], Y[:1])
    assert_allclose(model.get_weights()[0], [[0.8], [0.8]], atol=1e-5)


def test_clipping_takes_all_gradients_together():
    model = Sequential([layers.Dense(1, kernel_initializer="ones", input_dim=2)])
    model.compile(optimizers.SGD(lr=1.0, clipnorm=1.0), "mse")
    model.train_on_batch(X[:1], Y[:1])
    kernel, bias = model.get_weights()
    assert_allclose(((kernel - 1) ** 2).sum() + bias[0] ** 2, 1, rtol=1e-5)


def test_rows_without_weight_do_not_count():
    assert_allclose(summing().test_on_batch(X, Y, sample_weight=np.array([1.0, 0.0])), 9)


def test_an_optimizer_of_ones_own():
    model = summing(Sign())
    model.train_on_batch(X[:1], Y[:1])
    assert_allclose(model.get_weights()[0], [[0], [0]])


def test_a_layer_of_ones_own():
    inputs = layers.Input((2,))
    assert_allclose(Model(inputs, Shift()(inputs)).predict(X), X + 1)


def test_gates_are_hard_sigmoids():
    model = Sequential([layers.LSTM(1, kernel_initializer="ones", input_shape=(1, 1))])
    expected = 0.7 * np.tanh(0.7 * np.tanh(1))
    assert_allclose(model.predict(np.ones((1, 1, 1))), [[expected]], rtol=1e-5)


def test_training_from_a_generator():
    batches = ((X, Y) for _ in range(100))
    history = summing().fit_generator(batches, steps_per_epoch=1, epochs=2, verbose=0, workers=0)
    assert history.history["loss"][0] == 5
    assert history.history["loss"][1] < 5


def test_the_name_of_accuracy():
    history = summing(metrics=["accuracy"]).fit(X, Y, verbose=0, shuffle=False)
    assert ("acc" if keras.__version__ < "2.3" else "accuracy") in history.history


def test_a_model_in_a_file(tmpdir):
    path = str(tmpdir.join("model.h5"))
    summing().save(path)
    assert_allclose(load_model(path).predict(X), [[3], [-1]])


def test_arguments_of_keras_1():
    layer = layers.Conv2D(1, 3, 3, border_mode="same", init="one", input_shape=(2, 2, 1))
    assert_allclose(Sequential([layer]).predict(np.ones((1, 2, 2, 1))).ravel(), [4] * 4)


def test_a_function_of_the_backend():
    x = K.placeholder((None, 2))
    slope = K.gradients(K.sum(K.square(x)), x)
    assert_allclose(K.function([x], slope)([X])[0], 2 * X)


def test_the_session_of_the_backend():
    assert_allclose(K.get_session().run(K.dot(K.constant(X), K.constant(X))), X.dot(X))


def test_batch_dot():
    assert_allclose(K.eval(K.batch_dot(K.constant(X), K.constant(X), axes=1)), [[5], [25]])


def test_masked_steps_are_passed_over():
    embedding = layers.Embedding(3, 1, embeddings_initializer="ones", mask_zero=True)
    cell = layers.SimpleRNN(
        1, activation=None, kernel_initializer="ones", recurrent_initializer="ones"
    )
    assert_allclose(Sequential([embedding, cell]).predict(np.array([[1, 2, 0]])), [[2]])


def test_small_tools():
    assert K.image_dim_ordering() == "tf"
    assert to_list(3) == [3]
