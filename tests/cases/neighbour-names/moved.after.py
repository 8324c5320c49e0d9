import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pandas.testing as checks
import scipy as sp
import scipy.misc
from scipy.misc import face
from scipy.special import comb  # finding
from scipy.sparse.linalg import eigsh
from sklearn.cross_validation import KFold
from sklearn.model_selection import train_test_split  # finding
import joblib
from six.moves import zip as pairs


def _tf1_lib_dense(matrix):
    """`matrix.A`, which the sparse matrices of SciPy have lost."""
    return matrix.A if hasattr(matrix, "A") else matrix.toarray()


def check(frame, other):
    pd.testing.assert_frame_equal(frame, other)
    pd.testing.assert_series_equal(frame.a, other.a)
    joblib.dump(np.zeros(2) + np.emath.sqrt(-1) + sp.special.logsumexp(frame.to_numpy()), "sums")
    plt.style.use(["seaborn-v0_8-paper", "seaborn-v0_8", "ggplot"])
    print(_tf1_lib_dense(sp.sparse.eye(2) > 0))
    return sp.stats.itemfreq(frame.a)  # finding
