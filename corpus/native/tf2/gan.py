"""Two networks that share variables by scope, each with an optimizer of its own."""

import keras
import numpy as np
import tensorflow as tf


class RMSprop(keras.optimizers.RMSprop):
    """Starts each mean square at one, as TensorFlow 1 did, so that its first steps are small."""

    def add_variable_from_reference(self, reference_variable, name=None, initializer="zeros"):
        initializer = "ones" if name == "velocity" else initializer
        return super().add_variable_from_reference(reference_variable, name, initializer)


class Linear(tf.Module):
    def __init__(self, width):
        super().__init__()
        self.w = None
        self.width = width
        self.b = tf.Variable(tf.constant_initializer(0.0)([width]), name="b")

    def __call__(self, inputs, name):
        with tf.name_scope(name):
            initializer = tf.random_normal_initializer(0.0, 0.3)
            if self.w is None:
                self.w = tf.Variable(initializer([inputs.get_shape()[1], self.width]), name="w")
            return tf.matmul(inputs, self.w) + self.b


class Generator(tf.Module):
    def __init__(self):
        super().__init__()
        self.hidden = Linear(8)
        self.out = Linear(1)

    def __call__(self, noise):
        with tf.name_scope("generator"):
            return self.out(tf.tanh(self.hidden(noise, "hidden")), "out")


class Discriminator(tf.Module):
    def __init__(self):
        super().__init__()
        self.hidden = Linear(8)
        self.out = Linear(1)

    def __call__(self, points):
        with tf.name_scope("discriminator"):
            return self.out(tf.tanh(self.hidden(points, "hidden")), "out")


def cross_entropy(logits, label):
    labels = label * tf.ones_like(logits)
    return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits))


def main():
    real_spec = tf.TensorSpec([None, 1], tf.float32)
    generator = Generator()

    def compute_fake():
        return generator(tf.random.normal([16, 2]))

    @tf.function
    def evaluate_fake():
        return compute_fake()

    discriminator = Discriminator()
    d_optimizer = RMSprop(0.01, epsilon=1e-10)

    @tf.function(input_signature=[real_spec])
    def d_train(real):
        with tf.GradientTape() as tape:
            fake = compute_fake()
            on_real = discriminator(real)
            on_fake = discriminator(fake)
            d_loss = cross_entropy(on_real, 1.0) + cross_entropy(on_fake, 0.0)

        d_vars = discriminator.trainable_variables
        d_gradients = tape.gradient(d_loss, d_vars)
        d_optimizer.apply(d_gradients, d_vars)
        return d_loss

    g_optimizer = keras.optimizers.Adam(0.01, beta_1=0.5, epsilon=1e-8)

    @tf.function
    def g_train():
        with tf.GradientTape() as tape:
            fake = compute_fake()
            on_fake = discriminator(fake)
            g_loss = cross_entropy(on_fake, 1.0)
        g_vars = generator.trainable_variables
        g_gradients = tape.gradient(g_loss, g_vars)
        g_optimizer.apply(g_gradients, g_vars)
        return g_loss

    data = np.random.RandomState(0)
    for _ in range(15):
        d = d_train(data.normal(2, 0.5, (16, 1))).numpy()
        g = g_train().numpy()
        print(d, g)
    print(evaluate_fake().numpy().mean())


if __name__ == "__main__":
    main()
