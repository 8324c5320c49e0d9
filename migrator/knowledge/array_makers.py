"""The dtype and rank of what the functions of NumPy and TensorFlow give, by their last names."""

DTYPES = {
    *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
    *("float16", "float32", "float64"),
}
DTYPE_ALIASES = {
    **{"byte": "int8", "ubyte": "uint8", "short": "int16", "ushort": "uint16", "intc": "int32"},
    **{"half": "float16", "single": "float32", "double": "float64"},
    **{"float": "float64", "int": "int64", "f": "float32", "f4": "float32", "u1": "uint8"},
}

# These take the shape first.
FILLED = {
    *("zeros", "ones", "empty", "full", "fill", "normal", "uniform"),
    *("random_normal", "random_uniform", "truncated_normal"),
}
CONVERSIONS = {
    *("array", "asarray", "asanyarray", "ascontiguousarray"),
    *("constant", "convert_to_tensor", "Variable", "placeholder_with_default"),
}
# The dtype and rank of the first argument.
SAME = {
    *("abs", "absolute", "astype", "cast", "clip", "clip_by_value", "copy", "identity", "maximum"),
    *("minimum", "negative", "ones_like", "saturate_cast", "sort", "square", "stop_gradient"),
    *("transpose", "view", "zeros_like", "add", "subtract", "multiply", "assign", "assign_add"),
    *("relu", "sigmoid", "softmax", "round", "flip", "reverse", "convert_image_dtype"),
}
# The same, but integers become floats.
REAL = {"ceil", "cos", "exp", "floor", "log", "log10", "log2", "power", "sin", "sqrt", "tanh"}
# The dtype of the first argument's elements, in an array of this rank, or of any.
REARRANGED = {
    **dict.fromkeys(("flatten", "ravel", "unique", "cumsum"), 1),
    **dict.fromkeys(("matmul", "dense", "fully_connected"), 2),
    **dict.fromkeys(("reshape", "concat", "concatenate", "stack", "tile", "pad", "expand_dims")),
}
REDUCTIONS = {"max", "min", "amax", "amin", "sum", "prod", "mean", "std", "var", "median", "norm"}
REDUCTIONS |= {"argmax", "argmin"}
# The dtype and rank that these give unless they are told otherwise. -1 is any rank but 0.
FIXED = {
    **dict.fromkeys(("decode_png", "decode_jpeg", "decode_bmp", "imread"), ("uint8", 3)),
    **dict.fromkeys(("decode_image", "decode_gif", "imdecode"), ("uint8", -1)),
    **dict.fromkeys(("decode_raw", "frombuffer", "fromstring", "fromfile"), ("", 1)),
    **dict.fromkeys(("predict", "predict_on_batch"), ("float32", 2)),
    **dict.fromkeys(("rand", "randn", "eye"), ("float64", -1)),
    **{"arange": ("int64", 1), "linspace": ("float64", 1), "randint": ("int64", None)},
    **{"choice": ("", None), "flatnonzero": ("int64", 1), "argwhere": ("int64", 2)},
}
# The position of the argument whose shape these give.
LOOKUPS = {"searchsorted": 1, "digitize": 0, "interp": 0, "take": 1, "percentile": 1}
SIZE_POSITIONS = {"choice": 1, "randint": 2}
FIXED_IN_TENSORFLOW = {
    **dict.fromkeys(("size", "rank"), ("int32", 0)),
    **dict.fromkeys(("shape", "range"), ("int32", 1)),
    **{"eye": ("float32", 2), "linspace": ("float32", 1)},
}
CASTS = {"to_float": "float32", "to_double": "float64", "to_int32": "int32", "to_int64": "int64"}
ALL = {
    *(*FILLED, *CONVERSIONS, *SAME, *REAL, *REARRANGED, *FIXED, *FIXED_IN_TENSORFLOW, *CASTS),
    *(f"{prefix}{name}" for name in REDUCTIONS for prefix in ("", "reduce_")),
    *("dot", "placeholder", "get_variable"),
}
