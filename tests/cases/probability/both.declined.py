import tensorflow_probability as tfp

try:
    SeedStream = tfp.distributions.SeedStream
except AttributeError:
    SeedStream = tfp.util.SeedStream
normal = tfp.distributions.Normal(0.0, 1.0)
