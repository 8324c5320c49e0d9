import numpy as np
from numpy import ones
trapz = getattr(np, "trapz", None) or np.trapezoid


def _tf1_histogram(a, bins=10, range=None, normed=None, weights=None, density=None):
    """`np.histogram` with `normed`, which is no density where the bins differ in width."""
    import numpy as np

    counts, edges = np.histogram(a, bins, range, weights=weights, density=density)
    if normed and density is None:
        counts = counts / (counts * np.diff(edges).astype(float)).sum()
    return counts, edges


def area(values, edges, **options):
    np.testing.assert_array_equal(ones(2), values, err_msg="ones")
    np.testing.assert_array_equal(values, values)
    _tf1_histogram(values, edges, normed=True), np.histogram(values, 4, density=True)
    return (trapz(values), (getattr(np, "trapz", None) or np.trapezoid)(values),
            (getattr(np, "RankWarning", None) or np.exceptions.RankWarning))
