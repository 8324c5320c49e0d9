import tensorflow_probability as tfp
from tensorflow_probability import distributions as tfd
from tensorflow_probability.python.distributions import SeedStream, Normal

tfk = tfp.positive_semidefinite_kernels


class Prior(tfd.Wishart):  # finding
    pass


def kernels(x):
    smooth = tfk.ExponentiatedQuadratic(1.0, 2.0, feature_ndims=1)
    rough = tfk.MaternOneHalf(1.0, 2.0, 1)  # finding
    return smooth, rough, tfd.softplus_inverse(x), SeedStream(1, "a"), Normal(0.0, 1.0)
