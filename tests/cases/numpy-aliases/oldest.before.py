import numpy as np
from numpy import ones, trapz


def area(values, edges, **options):
    np.testing.assert_array_equal(y=values, x=ones(2), err_msg="ones")
    np.testing.assert_array_equal(values, y=values)
    np.histogram(values, edges, normed=True), np.histogram(values, 4, normed=True)
    return trapz(values), np.trapz(values), np.RankWarning
