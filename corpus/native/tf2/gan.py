"""Two networks that share variables by scope, each with an optimizer of its own."""

import numpy as np
import tensorflow as tf


def linear(inputs, width, name):
    with tf.compat.v1.variable_scope(name):
        initializer = tf.random_normal_initializer(0.0, 0.3)
        w = tf.compat.v1.get_variable("w", [inputs.get_shape()[1], width], initializer=initializer)
        b = tf.compat.v1.get_variable("b", [width],
                                      initializer=tf.constant_initializer(0.0))
        return tf.matmul(inputs, w) + b


def generator(noise):
    with tf.compat.v1.variable_scope("generator"):
        return linear(tf.tanh(linear(noise, 8, "hidden")), 1, "out")


def discriminator(points, reuse=False):
    with tf.compat.v1.variable_scope("discriminator", reuse=reuse):
        return linear(tf.tanh(linear(points, 8, "hidden")), 1, "out")


def cross_entropy(logits, label):
    labels = label * tf.ones_like(logits)
    return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits))


def main():
    real = tf.compat.v1.placeholder(tf.float32, [None, 1])
    fake = generator(tf.random.normal([16, 2]))
    on_real, on_fake = discriminator(real), discriminator(fake, reuse=True)
    d_loss = cross_entropy(on_real, 1.0) + cross_entropy(on_fake, 0.0)
    g_loss = cross_entropy(on_fake, 1.0)

    d_vars = [v for v in tf.compat.v1.trainable_variables() if v.name.startswith("discriminator")]
    g_vars = tf.compat.v1.get_collection(tf.compat.v1.GraphKeys.TRAINABLE_VARIABLES, "generator")
    d_train = tf.compat.v1.train.RMSPropOptimizer(0.01).minimize(d_loss, var_list=d_vars)
    g_train = tf.compat.v1.train.AdamOptimizer(0.01, beta1=0.5).minimize(g_loss, var_list=g_vars)

    data = np.random.RandomState(0)
    with tf.compat.v1.Session() as sess:
        tf.compat.v1.global_variables_initializer().run()
        for _ in range(15):
            _, d = sess.run([d_train, d_loss], {real: data.normal(2, 0.5, (16, 1))})
            _, g = sess.run([g_train, g_loss])
            print(d, g)
        print(sess.run(fake).mean())


if __name__ == "__main__":
    tf.compat.v1.disable_v2_behavior()
    main()
