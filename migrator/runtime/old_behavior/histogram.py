def _tf1_histogram(a, bins=10, range=None, normed=None, weights=None, density=None):
    """`np.histogram` with `normed`, which is no density where the bins differ in width."""
    import numpy as np

    counts, edges = np.histogram(a, bins, range, weights=weights, density=density)
    if normed and density is None:
        counts = counts / (counts * np.diff(edges).astype(float)).sum()
    return counts, edges
