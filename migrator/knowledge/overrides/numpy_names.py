"""Names of NumPy 1.18, the newest that TensorFlow 1.15 takes, that NumPy 2 lacks."""

_BUILTINS = {
    "alen": "len",
    "complex": "complex",
    "float": "float",
    "int": "int",
    "object": "object",
    "str": "str",
    "unicode": "str",
}
_RENAMED = {
    "AxisError": "exceptions.AxisError",
    "ComplexWarning": "exceptions.ComplexWarning",
    "Inf": "inf",
    "Infinity": "inf",
    "NAN": "nan",
    "NaN": "nan",
    "PINF": "inf",
    "TooHardError": "exceptions.TooHardError",
    "VisibleDeprecationWarning": "exceptions.VisibleDeprecationWarning",
    "alltrue": "all",
    "bool8": "bool_",
    "bytes0": "bytes_",
    "cfloat": "complex128",
    "chararray": "char.chararray",
    "clongfloat": "clongdouble",
    "complex_": "complex128",
    "cumproduct": "cumprod",
    "float_": "float64",
    "infty": "inf",
    "int0": "intp",
    "longcomplex": "clongdouble",
    "longfloat": "longdouble",
    "mat": "asmatrix",
    "object0": "object_",
    "product": "prod",
    "round_": "round",
    "row_stack": "vstack",
    "singlecomplex": "complex64",
    "sometrue": "any",
    "str0": "str_",
    "string_": "bytes_",
    "typeDict": "sctypeDict",
    "uint0": "uintp",
    "unicode_": "str_",
    "void0": "void",
}

ALIASES = {
    **{f"numpy.{old}": f"builtins.{new}" for old, new in _BUILTINS.items()},
    **{f"numpy.{old}": f"numpy.{new}" for old, new in _RENAMED.items()},
    "numpy.loads": "pickle.loads",
    "numpy.math": "math",
    "numpy.warnings": "warnings",
}
# NumPy 2 gave these a new meaning, so they are only renamed in old code.
CAME_BACK = {"numpy.bool": "builtins.bool", "numpy.long": "builtins.int"}
# Successors that NumPy 1.26, the oldest that migrated code runs on, does not have.
NOT_IN_NUMPY_1 = {"numpy.RankWarning": "exceptions.RankWarning", "numpy.trapz": "trapezoid"}

# The first parameters of functions whose new keywords NumPy 1.26 does not have.
BY_POSITION = {
    "numpy.reshape": ("a", "newshape"),
    "numpy.testing.assert_array_almost_equal": ("x", "y"),
    "numpy.testing.assert_array_equal": ("x", "y"),
}
RENAMED_KEYWORDS = {
    "numpy.linalg.matrix_rank": {"M": "A"},
    "numpy.reshape": {"newshape": "shape"},
    **{f"numpy.histogram{kind}": {"normed": "density"} for kind in ("", "2d", "dd")},
    **{
        f"numpy.{name}": {"interpolation": "method"}
        for name in ("nanpercentile", "nanquantile", "percentile", "quantile")
    },
    **{
        f"numpy.testing.assert_array_{name}": {"x": "actual", "y": "desired"}
        for name in ("almost_equal", "equal")
    },
}

# These have a stand-in of the same name.
STAND_INS = {
    f"numpy.{name}": "_" + name
    for name in (
        *("NZERO", "PZERO", "asfarray", "asscalar", "cast", "in1d", "issctype", "issubclass_"),
        *("issubsctype", "msort", "obj2sctype", "sctypes"),
    )
}

_FINANCIAL = ("fv", "ipmt", "irr", "mirr", "nper", "npv", "pmt", "ppmt", "pv", "rate")
ADVICE = {
    f"numpy.{name}": advice
    for name, advice in {
        "": "see the NumPy 2 migration guide",
        "DataSource": "use np.lib.npyio.DataSource",
        "MachAr": "use np.finfo",
        "byte_bounds": "use np.lib.array_utils.byte_bounds",
        "compat": "use Python 3's own types",
        "dual": "use np.linalg and np.fft",
        "find_common_type": "use np.result_type",
        "fromstring": "use np.frombuffer for binary data",
        "maximum_sctype": "name the dtype",
        "recfromcsv": 'use np.genfromtxt with delimiter=","',
        "recfromtxt": "use np.genfromtxt",
        "safe_eval": "use ast.literal_eval",
        "set_string_function": "use np.set_printoptions",
        **dict.fromkeys(_FINANCIAL, "use the numpy-financial package"),
    }.items()
}
