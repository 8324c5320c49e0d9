"""Convolutions with batch normalization, a penalty, a schedule and summaries."""

import os
import keras
import numpy as np
import tensorflow as tf


class UnbiasedBatchNormalization(keras.layers.BatchNormalization):
    """Its moving variance follows the unbiased one, as that of the fused op did."""

    def call(self, inputs, training=None):
        outputs = super().call(inputs, training=training)
        if training and self.trainable:
            axes = [n for n in range(inputs.shape.rank) if n != self.axis % inputs.shape.rank]
            count = tf.cast(tf.size(inputs) // inputs.shape[self.axis], inputs.dtype)
            lacking = tf.math.reduce_variance(inputs, axes) / tf.maximum(count - 1, 1)
            self.moving_variance.assign_add((1 - self.momentum) * lacking)
        return outputs


def call_in_mode(layer, inputs, training):
    """For a layer that is told by a tensor whether it is training."""
    return tf.cond(
        training, lambda: layer(inputs, training=True), lambda: layer(inputs, training=False)
    )


def save_numbered(checkpoint, prefix, step, keep):
    """Writes `prefix-step`, and keeps the latest few."""
    folder, name = os.path.split(prefix)
    manager = tf.train.CheckpointManager(checkpoint, folder or ".", keep, checkpoint_name=name)
    return manager.save(int(step))


data = np.random.RandomState(0)
pictures = data.rand(32, 8, 8, 1).astype(np.float32)
classes = np.eye(3, dtype=np.float32)[data.randint(0, 3, 32)]


class Network(keras.Model):
    def __init__(self):
        super().__init__()
        self.conv2d = keras.layers.Conv2D(4, 3, padding="same", use_bias=False)
        self.batch_normalization = UnbiasedBatchNormalization()
        self.dense = keras.layers.Dense(3)

    def call(self, images, training):
        net = self.conv2d(images)
        net = tf.nn.relu(call_in_mode(self.batch_normalization, net, training))
        net = keras.layers.Flatten()(keras.layers.MaxPooling2D(2, strides=2)(net))
        net = tf.nn.dropout(net, rate=0.2 * tf.cast(training, tf.float32))
        return self.dense(net)


images_spec = tf.TensorSpec([None, 8, 8, 1], tf.float32)
labels_spec = tf.TensorSpec([None, 3], tf.float32)
is_training_spec = tf.TensorSpec([], tf.bool)
network = Network()


def compute_logits(images, is_training):
    return network(images, training=is_training)


@tf.function(input_signature=[images_spec, labels_spec, is_training_spec])
def evaluate_accuracy(images, labels, is_training):
    logits = compute_logits(images, is_training)
    hits = tf.equal(tf.argmax(logits, 1), tf.argmax(labels, 1))
    return tf.reduce_mean(tf.cast(hits, tf.float32))


global_step = tf.Variable(0, trainable=False, name="global_step", dtype=tf.int64)
rate = keras.optimizers.schedules.ExponentialDecay(0.1, 10, 0.5, staircase=True)
optimizer = keras.optimizers.SGD(rate)


@tf.function(
    input_signature=[images_spec, labels_spec, is_training_spec, tf.TensorSpec(
        [], tf.int64)])
def train_step(images, labels, is_training, step):
    with tf.GradientTape() as tape:
        logits = compute_logits(images, is_training)
        penalty = tf.add_n([tf.nn.l2_loss(v) for v in network.trainable_variables])
        loss = tf.reduce_mean(
            tf.nn.softmax_cross_entropy_with_logits(labels, logits)) + 1e-3 * penalty
    variables = network.trainable_variables
    gradients = tape.gradient(loss, variables)
    optimizer.apply(gradients, variables)
    global_step.assign_add(1)
    with writer.as_default(step):
        tf.summary.scalar("loss", loss)


saver = tf.train.Checkpoint(model=network, global_step=global_step, optimizer=optimizer)

writer = tf.summary.create_file_writer("logs")
for step in range(25):
    train_step(pictures, classes, True, step)
print(evaluate_accuracy(pictures, classes, False).numpy())
save_numbered(saver, "logs/model", global_step, keep=5)
