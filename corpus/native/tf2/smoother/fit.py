import os

import numpy as np
import tensorflow as tf

from parts import Smoother


def restore(checkpoint, path):
    """Fails unless each variable gets its value."""
    if "_CHECKPOINTABLE_OBJECT_GRAPH" not in dict(tf.train.list_variables(path)):
        raise ValueError(f"{path} is from TensorFlow 1; convert it with `migrator checkpoint`")
    checkpoint.read(path).expect_partial().assert_existing_objects_matched()


STEPS = (0, 1)
input_specs = {
    "edges": [tf.SparseTensorSpec(None, tf.float32) for _ in STEPS],
    "nodes": tf.TensorSpec([None, 3], tf.float32),
    "wanted": tf.TensorSpec([None, 1], tf.float32),
    "scale": tf.TensorSpec([], tf.float32),
}
model = Smoother(input_specs, rate=0.05)


@tf.function(input_signature=[input_specs])
def evaluate_model_loss(inputs):
    return model.connect(inputs)


@tf.function(input_signature=[input_specs])
def train_step(inputs):
    with tf.GradientTape() as tape:
        model_loss = model.connect(inputs)
    variables = model.trainable_variables
    gradients = tape.gradient(model_loss, variables)
    model.optimizer.apply(gradients, variables)
    return model_loss


saver = tf.train.Checkpoint(variables=model.kept())

nodes = np.sin(np.arange(15.0)).reshape(5, 3)
rings = [([[n, (n + step) % 5] for n in range(5)], np.ones(5), (5, 5)) for step in STEPS]
feeds = {"nodes": nodes, "wanted": nodes[:, :1]}
feeds["edges"] = [tf.cast(tf.SparseTensor(*rings[kind]), tf.float32) for kind in range(len(rings))]

if os.path.exists("smoothed/model.index"):
    train_step.get_concrete_function()  # Makes the variables.
    restore(saver, "smoothed/model")
for _ in range(22):
    loss = train_step({"scale": 1.0, **feeds}).numpy()
    print(loss)
feeds["scale"] = 0.5
print(evaluate_model_loss(feeds).numpy())
saver.save("smoothed/model")
