"""Tags one sentence with the trained tagger."""

import tensorflow as tf
from model import Tagger


def restore(checkpoint, path):
    """Fails unless each variable gets its value."""
    if "_CHECKPOINTABLE_OBJECT_GRAPH" not in dict(tf.train.list_variables(path)):
        raise ValueError(f"{path} is from TensorFlow 1; convert it with `migrator checkpoint`")
    checkpoint.read(path).expect_partial().assert_existing_objects_matched()


tagger = Tagger(words=12, tags=3)
saver = tf.train.Checkpoint(model=tagger)

tagger.evaluate_logits.get_concrete_function()  # Makes the variables.
restore(saver, tf.train.latest_checkpoint("run"))
print(tagger.predict([[1, 2, 3, 4]], [4]))
