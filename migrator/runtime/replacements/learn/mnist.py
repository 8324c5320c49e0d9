import collections
import gzip
import os

import numpy as np
import tensorflow as tf


class _tf1_Digits:
    """Images and labels, in batches that are shuffled anew for each epoch."""

    def __init__(self, images, labels):
        self.images, self.labels, self.num_examples = images, labels, len(images)
        self.epochs_completed = self._taken = 0

    def _shuffle(self):
        order = np.random.permutation(self.num_examples)
        self.images, self.labels = self.images[order], self.labels[order]

    def next_batch(self, batch_size, fake_data=False, shuffle=True):
        if fake_data:
            raise NotImplementedError("fake_data was removed with TensorFlow's tutorials")
        if shuffle and not (self.epochs_completed or self._taken):
            self._shuffle()
        rows = slice(self._taken, self._taken + batch_size)
        batch, self._taken = (self.images[rows], self.labels[rows]), rows.stop
        if self._taken <= self.num_examples:
            return batch
        self.epochs_completed += 1
        self._taken -= self.num_examples
        if shuffle:
            self._shuffle()
        rest = self.images[: self._taken], self.labels[: self._taken]
        return tuple(np.concatenate(parts) for parts in zip(batch, rest))


def _tf1_read_mnist(
    train_dir,
    fake_data=False,
    one_hot=False,
    dtype=tf.float32,
    reshape=True,
    validation_size=5000,
    seed=None,
    source_url=None,
):
    """MNIST from the files in a folder, which are downloaded if need be. It seeds NumPy."""
    import urllib.request

    def read(name):
        path = os.path.join(train_dir, name + "-ubyte.gz")
        if not tf.io.gfile.exists(path):
            home = source_url or "https://storage.googleapis.com/cvdf-datasets/mnist/"
            tf.io.gfile.makedirs(train_dir)
            tf.io.gfile.copy(urllib.request.urlretrieve(home + os.path.basename(path))[0], path)
        with tf.io.gfile.GFile(path, "rb") as file:
            data = gzip.decompress(file.read())
        shape = np.frombuffer(data, ">u4", data[3], 4)
        return np.frombuffer(data, np.uint8, offset=4 + shape.nbytes).reshape(shape)

    def load(part):
        images, labels = read(part + "-images-idx3"), read(part + "-labels-idx1")
        images = images.reshape(len(images), -1) if reshape else images[..., None]
        if tf.as_dtype(dtype) == tf.float32:
            images = images.astype(np.float32) * np.float32(1 / 255)
        return images, np.eye(10)[labels] if one_hot else labels

    if fake_data:
        raise NotImplementedError("fake_data was removed with TensorFlow's tutorials")
    (images, labels), test = load("train"), load("t10k")
    if not 0 <= validation_size <= len(images):
        raise ValueError(f"validation_size is {validation_size}, of {len(images)} images")
    np.random.seed(seed)
    Datasets = collections.namedtuple("Datasets", "train validation test")
    return Datasets(
        _tf1_Digits(images[validation_size:], labels[validation_size:]),
        _tf1_Digits(images[:validation_size], labels[:validation_size]),
        _tf1_Digits(*test),
    )


def _tf1_read_data_sets(*args, **kwargs):
    """Without a seed of its own, it takes that of the graph."""
    if len(args) < 7 and kwargs.get("seed") is None:
        kwargs["seed"] = tf.compat.v1.get_seed(0)[0]
        if kwargs["seed"] == 87654321:  # What stands for none.
            kwargs["seed"] = None
    return _tf1_read_mnist(*args, **kwargs)


class _tf1_input_data:
    """What was `tensorflow.examples.tutorials.mnist.input_data`."""

    read_data_sets = staticmethod(_tf1_read_data_sets)
