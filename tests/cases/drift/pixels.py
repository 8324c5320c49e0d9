"""Plain NumPy, which ran on NumPy 1 because TensorFlow 1 code imports it."""
import numpy as np

LEVELS = np.array([250, 10], np.uint8)


def pair_ids(labels, predictions, classes):
  return labels * classes + predictions


def brightest(image):
  return image.max() + 10


def as_batch(sentences):
  return np.asarray(sentences)
