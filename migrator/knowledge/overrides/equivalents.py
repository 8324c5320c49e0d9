"""Functions that TensorFlow 2 wrote anew, but that give the same result for the same call.

A function that is not listed here and not the same object goes to `tf.compat.v1`. That is
deliberate for `div`, `case`, `embedding_lookup`, `softmax_cross_entropy_with_logits`,
`strings.split`, `image.resize`, the initializers, losses, metrics and summaries.
"""

from msgspec.structs import replace

from migrator.knowledge.successor import Condition, Successor

EQUIVALENTS: dict[str, Successor] = {}


def _same(names: str, target: str = "", /, **renamed: str) -> None:
    """`names` are aliases. Each stays where TensorFlow 2 has it, or else goes to `target`."""
    for name in names.split():
        EQUIVALENTS[name] = Successor(target or names.split()[0], renamed=renamed, calls_only=True)


def _special(name: str, successor: Successor) -> None:
    EQUIVALENTS[name] = replace(successor, calls_only=True)


for _name in """
    boolean_mask foldl foldr gather gradients hessians map_fn pad scan shape
    size transpose tuple variable_creator_scope nn.crelu nn.sigmoid_cross_entropy_with_logits
    nn.sparse_softmax_cross_entropy_with_logits strings.length strings.substr
""".split():  # noqa: SIM905
    _same(_name)

for _kind in ("all", "any", "logsumexp", "max", "mean", "min", "prod", "sum"):
    _same(f"reduce_{_kind} math.reduce_{_kind}", reduction_indices="axis", keep_dims="keepdims")
for _kind in ("max", "sum"):
    _names = f"sparse.reduce_{_kind} sparse_reduce_{_kind}"
    _same(_names, reduction_axes="axis", keep_dims="keepdims")
for _kind in ("mean", "sqrt_n", "sum"):
    _same(f"sparse.segment_{_kind} sparse_segment_{_kind}")
for _kind in ("max", "min"):
    _same(f"arg{_kind} math.arg{_kind} arg_{_kind}", dimension="axis")
for _kind in """
    equal greater greater_equal less less_equal near negative non_negative non_positive
    none_equal positive rank rank_at_least rank_in
""".split():  # noqa: SIM905
    _same(f"debugging.assert_{_kind} assert_{_kind}")
for _kind in ("parse_example", "parse_single_example", "serialize_many_sparse", "serialize_sparse"):
    _same(f"io.{_kind} {_kind}")
for _kind, _type in {
    "bfloat16": "bfloat16",
    "complex128": "complex128",
    "complex64": "complex64",
    "double": "float64",
    "float": "float32",
    "int32": "int32",
    "int64": "int64",
}.items():
    _special(f"to_{_kind}", Successor("cast", added={"dtype": f"tf.{_type}"}))

_same("convert_to_tensor", preferred_dtype="dtype_hint")
_same("debugging.assert_all_finite verify_tensor_all_finite", t="x", msg="message")
_same("expand_dims", dim="axis")
_same("gather_nd manip.gather_nd")
_same("image.crop_and_resize", box_ind="box_indices")
_same("extract_image_patches", "image.extract_patches", ksizes="sizes")
_same("io.decode_csv decode_csv")
_same("io.decode_raw decode_raw", bytes="input_bytes")
_same("math.confusion_matrix confusion_matrix")
_same(
    "math.count_nonzero count_nonzero",
    input_tensor="input",
    reduction_indices="axis",
    keep_dims="keepdims",
)
_same("multinomial random.multinomial", "random.categorical", output_dtype="dtype")
_same("norm linalg.norm", keep_dims="keepdims")
_same("ones_like", tensor="input")
_same("zeros_like", tensor="input")
_same("random.poisson random_poisson")
_same("reverse_sequence", seq_dim="seq_axis", batch_dim="batch_axis")
_same("scalar_mul math.scalar_mul")
_same("set_random_seed random.set_random_seed", "random.set_seed")
_same("sparse.add sparse_add", thresh="threshold")
_same("squeeze", squeeze_dims="axis")
_same("strings.reduce_join reduce_join", reduction_indices="axis", keep_dims="keepdims")
_same("strings.to_hash_bucket string_to_hash_bucket", string_tensor="input")
_same("strings.to_number string_to_number", string_tensor="input")
_same("substr", "strings.substr")

_same("nn.conv1d", value="input")
_same("nn.conv2d", filter="filters")
_same("nn.conv3d", filter="filters")
_same("nn.conv2d_transpose", value="input", filter="filters")
_same("nn.conv3d_transpose", value="input", filter="filters")
_same("nn.convolution", filter="filters", dilation_rate="dilations")
_same("nn.depth_to_space depth_to_space")
_same("nn.space_to_depth space_to_depth")
_same("nn.depthwise_conv2d", rate="dilations")
_same("nn.separable_conv2d", rate="dilations")
_same("nn.in_top_k math.in_top_k")
_same("nn.log_softmax math.log_softmax", dim="axis")
_same("nn.softmax math.softmax", dim="axis")
_same("nn.moments", keep_dims="keepdims")
_same("nn.sufficient_statistics", keep_dims="keepdims")
_same("nn.pool", dilation_rate="dilations")
_same("nn.weighted_cross_entropy_with_logits", targets="labels")
_same("nn.avg_pool nn.avg_pool2d", "nn.avg_pool2d", value="input")
_same("nn.max_pool", "nn.max_pool2d", value="input")
# TensorFlow 2 has these names too, but for functions that must know the rank of their input.
NEEDS_RANK = frozenset({"nn.avg_pool", "nn.max_pool"})

_same("gfile.Copy", "io.gfile.copy", oldpath="src", newpath="dst")
_same("gfile.Rename", "io.gfile.rename", oldname="src", newname="dst")
_same("gfile.DeleteRecursively", "io.gfile.rmtree", dirname="path")
_same("gfile.Exists", "io.gfile.exists", filename="path")
_same("gfile.FastGFile", "io.gfile.GFile")
_same("gfile.Glob", "io.gfile.glob", filename="pattern")
_same("gfile.IsDirectory", "io.gfile.isdir", dirname="path")
_same("gfile.ListDirectory", "io.gfile.listdir", dirname="path")
_same("gfile.MakeDirs", "io.gfile.makedirs", dirname="path")
_same("gfile.MkDir", "io.gfile.mkdir", dirname="path")
_same("gfile.Remove", "io.gfile.remove", filename="path")
_same("gfile.Stat", "io.gfile.stat", filename="path")
_same("gfile.Walk", "io.gfile.walk", in_order="topdown")

_special(
    "nn.dropout",
    Successor("nn.dropout", renamed={"keep_prob": "rate"}, complemented=frozenset({"keep_prob"})),
)
_special(
    "Variable",
    Successor(
        "Variable", dropped=frozenset({"expected_shape", "use_resource"}), condition=Condition.EAGER
    ),
)
_special("cond", Successor("cond", condition=Condition.PLAIN_BRANCHES))
_special("constant", Successor("constant", condition=Condition.SHAPE_IS_FILLED))
_special(
    "device",
    Successor(
        "device", renamed={"device_name_or_function": "device_name"}, condition=Condition.ONLY_TEXT
    ),
)
_special("name_scope", Successor("name_scope", condition=Condition.ONLY_TEXT))
_special("where", Successor("where", condition=Condition.ONLY_FIRST))
_special("while_loop", Successor("while_loop", condition=Condition.SEVERAL_LOOP_VARIABLES))

for _names, _op_names in {
    "multinomial random.multinomial": ("multinomial", "categorical"),
    "nn.avg_pool nn.avg_pool2d": ("AvgPool", "AvgPool2D"),
    "nn.max_pool": ("MaxPool", "MaxPool2d"),
    "scalar_mul math.scalar_mul": ("Mul", "scalar_mul"),
    "to_bfloat16": ("ToBFloat16", "Cast"),
    **{
        f"to_{kind.lower()}": (f"To{kind}", "Cast")
        for kind in ("Complex128", "Complex64", "Double", "Float", "Int32", "Int64")
    },
}.items():
    for _name in _names.split():
        EQUIVALENTS[_name] = replace(EQUIVALENTS[_name], op_names=_op_names)

# Parameters whose default is no longer None, but which take it as they did.
STILL_TAKE_NONE = frozenset({"data_format", "keepdims"})

# These differ only in building the V2 dataset class, whose lost methods have rules of their own.
SAME_ENOUGH = frozenset(
    {"executing_eagerly", "data.Dataset"}
    | {f"data.{kind}Dataset" for kind in ("FixedLengthRecord", "TFRecord", "TextLine")}
    | {
        f"data.experimental.{name}"
        for name in (
            "Counter",
            "CsvDataset",
            "RandomDataset",
            "SqlDataset",
            "choose_from_datasets",
            "make_batched_features_dataset",
            "make_csv_dataset",
            "sample_from_datasets",
        )
    }
)
