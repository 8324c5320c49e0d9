import matplotlib.pyplot as plt
import pandas as pd
import pandas.util.testing as checks
import scipy as sp
import scipy.misc
from scipy.misc import comb, face  # finding
from scipy.sparse.linalg.eigen.arpack import eigsh
from sklearn.cross_validation import KFold, train_test_split  # finding
from sklearn.externals import joblib
from sklearn.externals.six.moves import zip as pairs


def check(frame, other):
    pd.util.testing.assert_frame_equal(frame, other)
    checks.assert_series_equal(frame.a, other.a)
    joblib.dump(sp.zeros(2) + sp.sqrt(-1) + scipy.misc.logsumexp(frame.as_matrix()), "sums")
    plt.style.use(["seaborn-paper", "seaborn", "ggplot"])
    print((sp.sparse.eye(2) > 0).A)
    return sp.stats.itemfreq(frame.a)  # finding
