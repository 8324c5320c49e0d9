import tensorflow_probability as tfp

tfd = tfp.distributions


def odds(chance, policy):
    coin = tfd.Bernoulli(probs=chance)
    return coin.logits, policy.action().probs
