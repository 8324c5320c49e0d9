"""Packages beside TensorFlow."""

import tensorflow_probability as tfp
from scipy.misc import logsumexp


def chances(scores):
    seeds = tfp.distributions.SeedStream(1, salt="chances")
    return tfp.distributions.Categorical(logits=scores - logsumexp(scores)).probs, seeds()
