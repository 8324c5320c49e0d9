"""The functions on the list, and the kinds of value that they take and give."""

import ast
from enum import IntEnum, auto

from msgspec import Struct

from migrator.planning.causes import Cause, Refusal


class Type(IntEnum):
    """Up to `DATA`, each kind says less about a value than the one before."""

    INTEGERS = auto()  # Of Python, in lists of any depth.
    NUMBERS = auto()
    LITERAL = auto()  # Also text, truths, None and dtypes.
    ARRAY = auto()  # An array or scalar of NumPy.
    # No operand of an op: of a list of NumPy's float64, a graph made float32.
    DATA = auto()
    TENSOR = auto()
    VARIABLE = auto()
    GROUP = auto()  # A list, tuple or dict that is written out, with tensors in it.
    UPDATE = auto()
    INITIALIZER = auto()
    DATASET = auto()
    ITERATOR = auto()
    FUNCTION = auto()


class Op(Struct, eq=False):
    node: ast.AST
    is_smooth: bool = False


class Value(Struct, frozen=True):
    kind: Type
    ops: frozenset[Op] = frozenset()  # Those that running it executes.
    varies: bool = False  # It depends on a feed, a variable or an iterator.
    items: tuple["Value", ...] = ()


def require(holds: object, node: ast.AST) -> None:
    if not holds:
        raise Refusal(Cause.NOT_PLAIN, node)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A tape gives the same gradient for these as a graph, and they cannot fail.
SMOOTH_OPS = _names("""
    add subtract multiply negative square sqrt exp log sin cos tanh sigmoid matmul reduce_sum
    reduce_mean identity
""")
# A graph may answer these from the static shape, and never run their operand.
SHAPE_OPS = _names("shape size rank zeros_like ones_like")
# These hand their operands to one kernel, whose error is the same in both modes.
FAILING_OPS = _names("string_to_number check_numerics gather matrix_inverse")
OTHER_OPS = _names("""
    convert_to_tensor cast zeros ones fill eye range one_hot abs sign floor ceil round rsqrt
    reciprocal log1p divide truediv floordiv floormod pow maximum minimum squared_difference
    clip_by_value equal not_equal less less_equal greater greater_equal logical_and logical_or
    logical_not where reduce_max reduce_min reduce_prod reduce_all reduce_any argmax argmin cumsum
    add_n reshape transpose expand_dims squeeze concat stack unstack split slice tile pad reverse
    gather_nd diag diag_part sequence_mask segment_sum segment_mean segment_max tensordot
    nn.relu nn.softmax nn.softplus nn.l2_loss nn.l2_normalize nn.top_k
""")
DTYPES = _names("float16 float32 float64 int32 int64 uint8 complex64 complex128 bool string")
ASSIGNMENTS = _names("assign assign_add assign_sub")
DATASET_SOURCES = _names("range from_tensors from_tensor_slices")
DATASET_METHODS = _names("batch take skip repeat")
TENSOR_ASSERTIONS = _names("""
    assertAllEqual assertAllClose assertAllCloseAccordingToType assertNotAllClose assertAllGreater
    assertAllGreaterEqual assertAllLess assertAllLessEqual
""")

# By the most arguments that leave out `out`, through which NumPy changes an array in place.
NUMPY = {
    **dict.fromkeys(_names("abs sign sqrt square exp log sin cos tanh floor ceil isnan"), 1),
    **dict.fromkeys(_names("float16 float32 float64 int32 int64 uint8"), 1),
    **dict.fromkeys(_names("sum mean prod max min argmax argmin all any cumsum"), 2),
    **dict.fromkeys(_names("maximum minimum power dot matmul concatenate stack"), 2),
    **dict.fromkeys(_names("array asarray zeros ones full eye arange linspace zeros_like"), 4),
    **dict.fromkeys(_names("ones_like reshape transpose expand_dims squeeze tile where"), 4),
    **dict.fromkeys(_names("allclose array_equal"), 4),
}
NUMPY_DRAWS = _names("seed rand randn randint random random_sample uniform normal")
ARRAY_METHODS = {
    **dict.fromkeys(_names("sum mean max min all any astype flatten ravel"), 1),
    **dict.fromkeys(_names("reshape transpose"), 32),
}
BUILTINS = {
    **dict.fromkeys(_names("len int range"), Type.INTEGERS),
    "float": Type.NUMBERS,
    "bool": Type.LITERAL,
    **dict.fromkeys(_names("list tuple sorted abs min max sum all any"), None),  # As its operands.
}
