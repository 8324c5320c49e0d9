"""Names that other libraries had in the days of TensorFlow 1, and no longer have."""


def _moved(old: str, new: str, names: str) -> dict[str, str]:
    return {f"{old}.{name}": f"{new}.{name}" for name in names.split()}


_OF_NUMPY = """
    absolute all amax amin any append arange arccos arcsin arctan arctan2 argmax argmin argsort
    around array asarray ceil clip concatenate copy cos cumsum diag diff dot e empty exp
    expand_dims eye finfo float32 float64 floor hstack identity inf int32 int64 isfinite isinf isnan
    linspace logical_and logical_not logical_or maximum mean median meshgrid minimum nan ndarray
    newaxis nonzero ones ones_like outer pi prod random ravel real repeat reshape shape sign sin
    sort squeeze std sum tan tanh tile trace transpose uint8 unique var vstack where zeros
    zeros_like
"""
_WINDOWS = """
    barthann bartlett blackman blackmanharris bohman boxcar chebwin cosine exponential flattop
    gaussian general_gaussian hamming hann kaiser nuttall parzen triang tukey
"""
_SPLITS = "train_test_split cross_val_score cross_val_predict"
_ASSERTIONS = "assert_frame_equal assert_index_equal assert_series_equal"

ALIASES = {
    **_moved("scipy", "numpy", _OF_NUMPY),
    # These took negative numbers into the complex plane.
    **_moved("scipy", "numpy.emath", "arccos arcsin log log10 log2 power sqrt"),
    **_moved("scipy", "numpy.random", "rand randn"),
    **_moved("scipy.misc", "scipy.special", "comb factorial factorial2 logsumexp"),
    **_moved("scipy.signal", "scipy.signal.windows", _WINDOWS),
    **_moved("sklearn.cross_validation", "sklearn.model_selection", _SPLITS),
    **_moved("sklearn.grid_search", "sklearn.model_selection", "ParameterGrid ParameterSampler"),
    **_moved("pandas.util.testing", "pandas.testing", _ASSERTIONS),
    "PIL.Image.ANTIALIAS": "PIL.Image.LANCZOS",
    "PIL.Image.CUBIC": "PIL.Image.BICUBIC",
    "PIL.Image.LINEAR": "PIL.Image.BILINEAR",
    "matplotlib.cm.get_cmap": "matplotlib.pyplot.get_cmap",
    "networkx.from_numpy_matrix": "networkx.from_numpy_array",
    "networkx.from_scipy_sparse_matrix": "networkx.from_scipy_sparse_array",
    "pkg_resources.DistributionNotFound": "importlib.metadata.PackageNotFoundError",
    "pkg_resources.get_distribution": "importlib.metadata.distribution",
    "pkg_resources.parse_version": "packaging.version.parse",
    "pandas.np": "numpy",
    "pandas.io.json.json_normalize": "pandas.json_normalize",
    "scipy.integrate.cumtrapz": "scipy.integrate.cumulative_trapezoid",
    "scipy.integrate.trapz": "scipy.integrate.trapezoid",
    "scipy.misc.pade": "scipy.interpolate.pade",
    "scipy.signal.hanning": "scipy.signal.windows.hann",
    "sklearn.externals.joblib": "joblib",
    "sklearn.externals.six": "six",
}
# Whatever is imported from one of these comes from the other.
MODULES = {
    "pandas.util.testing": "pandas.testing",
    "scipy.sparse.linalg.eigen.arpack": "scipy.sparse.linalg",
    "sklearn.externals.joblib": "joblib",
    "sklearn.externals.six": "six",
    "sklearn.externals.six.moves": "six.moves",
    "sklearn.utils.testing": "sklearn.utils._testing",
}

_IMAGES = ("bytescale", "fromimage", "imread", "imresize", "imrotate", "imsave", "toimage")
_RESOURCES = ("require", "resource_filename", "resource_string")
STAND_INS = {
    **{f"scipy.misc.{name}": f"scipy_{name}" for name in _IMAGES},
    **{f"pkg_resources.{name}": f"lib_{name}" for name in _RESOURCES},
    "scipy.ndimage.imread": "scipy_imread",
}

_IN_MODEL_SELECTION = "use sklearn.model_selection, whose splitters take the data in .split"
ADVICE = {
    **{f"scipy.misc.{name}": f"use scipy.datasets.{name}" for name in ("ascent", "face")},
    "scipy.misc.derivative": "use scipy.differentiate.derivative, or a central difference",
    "scipy.misc.imfilter": "use PIL.ImageFilter",
    "scipy.misc.imshow": "use matplotlib.pyplot.imshow",
    "scipy.integrate.simps": "use simpson, which treats an even number of samples otherwise",
    "scipy.interpolate.interp2d": "use RectBivariateSpline or RegularGridInterpolator",
    "scipy.interpolate.spline": "use make_interp_spline",
    "scipy.linalg.pinv2": "use scipy.linalg.pinv",
    "scipy.stats.binom_test": "use binomtest(...).pvalue",
    "scipy.stats.itemfreq": "use np.unique with return_counts=True",
    "sklearn.cross_validation": _IN_MODEL_SELECTION,
    "sklearn.grid_search": _IN_MODEL_SELECTION,
    "sklearn.datasets.fetch_mldata": "use fetch_openml",
    "sklearn.datasets.load_boston": "keep a copy of that data in the project",
    "sklearn.metrics.jaccard_similarity_score": "use jaccard_score, which averages otherwise",
    "sklearn.preprocessing.Imputer": "use sklearn.impute.SimpleImputer",
    "sklearn.utils.linear_assignment_": "use scipy.optimize.linear_sum_assignment",
    "pkg_resources": "use importlib.metadata or importlib.resources",
    "networkx.to_numpy_matrix": "use to_numpy_array, whose * is by element",
    "networkx.to_scipy_sparse_matrix": "use to_scipy_sparse_array, whose * is by element",
    "pandas.Panel": "use a DataFrame with a MultiIndex",
    **{f"pandas.rolling_{name}": f"use .rolling(...).{name}()" for name in ("mean", "std", "sum")},
}
