"""Trains the tagger, from where it last stopped."""

import os
import numpy as np
import tensorflow as tf
from model import Tagger


def restore(checkpoint, path):
    """Fails unless each variable gets its value."""
    if "_CHECKPOINTABLE_OBJECT_GRAPH" not in dict(tf.train.list_variables(path)):
        raise ValueError(f"{path} is from TensorFlow 1; convert it with `migrator checkpoint`")
    checkpoint.read(path).expect_partial().assert_existing_objects_matched()


def save_numbered(checkpoint, prefix, step, keep):
    """Writes `prefix-step`, and keeps the latest few."""
    folder, name = os.path.split(prefix)
    manager = tf.train.CheckpointManager(checkpoint, folder or ".", keep, checkpoint_name=name)
    return manager.save(int(step))


tagger = Tagger(words=12, tags=3)
saver = tf.train.Checkpoint(model=tagger)

latest = tf.train.latest_checkpoint("run")
if latest:
    tagger.train_step.get_concrete_function()  # Makes the variables.
    restore(saver, latest)
for round_ in range(22):
    words = np.random.RandomState(round_).randint(0, 12, (4, 5))
    print(tagger.train(words, [5, 4, 3, 5], words % 3))
save_numbered(saver, "run/tagger", tagger.step, keep=2)
