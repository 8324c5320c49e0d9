"""What using a TensorFlow name does, as far as the choice of execution mode goes."""

import re
import sys
from enum import IntFlag, auto
from functools import cache


class Effect(IntFlag):
    NONE = 0
    TENSORS = auto()  # Builds ops whose value depends on their inputs alone.
    DATASET = auto()
    EVALUATE = auto()  # Reads a value in a way that works in both modes.
    CHECK = auto()  # Builds assertion ops or scopes, which eager execution takes in its stride.
    CONTROL = auto()  # Branches or loops in the graph.
    SHAPE = auto()  # Looks at static shapes, which eager execution knows more of.
    COMPARES = auto()  # `==` on what may be tensors.
    RAISES = auto()  # Expects an error.
    VALIDATES = auto()  # Raises a `ValueError` of its own.
    DEVICE = auto()
    RANDOM = auto()
    SEED = auto()
    TAPE = auto()  # Records or traces ops.
    VARIABLE = auto()
    ASSIGN = auto()
    TABLE = auto()
    INITIALIZER = auto()
    ITERATOR = auto()
    PLACEHOLDER = auto()
    GRADIENT = auto()
    SESSION = auto()  # Opens a session or runs one.
    GRAPH = auto()  # Builds something that only a graph supports.
    UNKNOWN = auto()  # May do anything: code out of sight, or a name not listed here.
    EAGER_ONLY = auto()


# Calling these leaves something in the default graph.
BUILDS = (
    Effect.TENSORS | Effect.DATASET | Effect.CHECK | Effect.CONTROL | Effect.RANDOM | Effect.SEED
    | Effect.VARIABLE | Effect.ASSIGN | Effect.TABLE | Effect.INITIALIZER | Effect.ITERATOR
    | Effect.PLACEHOLDER | Effect.GRADIENT | Effect.SESSION | Effect.GRAPH
)  # fmt: skip
USES_TENSORFLOW = BUILDS | Effect.UNKNOWN | Effect.EVALUATE | Effect.TAPE

# Private modules, and the public namespace whose patterns describe their members.
_PRIVATE = {
    r"ops\.(gen_)?(array|math|clip|sort|special_math|string|check|control_flow|functional|state"
    r"|manip|confusion|histogram|script|parsing)_ops|ops\.(map_fn|gradients(_impl)?|variables"
    r"|variable_scope|resource_variable_ops|session_ops|logging_ops)|client\.session"
    r"|framework\.(constant_op|sparse_tensor|tensor_shape|tensor_spec|random_seed|ops)": "",
    r"ops\.(gen_)?nn(_ops|_impl)?": "nn.",
    r"ops\.(gen_)?linalg_ops": "linalg.",
    r"ops\.(gen_)?image_ops(_impl)?": "image.",
    r"ops\.(gen_)?sparse_ops": "sparse.",
    r"ops\.(gen_)?bitwise_ops": "bitwise.",
    r"ops\.ragged\.\w+": "ragged.",
    r"ops\.random_ops": "random.",
    r"ops\.stateless_random_ops": "random.",
    r"ops\.lookup_ops": "lookup.",
    r"ops\.data_flow_ops": "queue.",
    r"data\.ops\.(dataset_ops|iterator_ops|readers)": "data.",
    r"data\.experimental\.ops\.\w+": "data.experimental.",
    r"framework\.dtypes": "dtypes.",
    r"framework\.errors(_impl)?": "errors.",
    r"platform\.(test|googletest)": "test.",
    r"platform\.(tf_logging|flags|gfile|resource_loader|app)|util\.compat|lib\.io\.\w+": "logging.",
    r"(data\.)?util\.nest": "nest.",
    r"eager\.(context|backprop|def_function)": "",
}

# The first pattern that matches a public name, or a leading part of it, decides.
_PUBLIC: list[tuple[str, Effect]] = [
    (
        r"errors|flags|logging|app|gfile|io\.gfile|python_io|resource_loader|nest|compat|version"
        r"|contrib\.framework\.nest|contrib\.training\.HParams|GraphKeys|AUTO_REUSE|newaxis"
        r"|(dtypes\.)?(b?float\d+|q?u?int\d+|complex\d+|bool|string|half|double|DType|as_dtype)"
        r"|__\w+__|VERSION|OpError|get_logger|io\.TFRecord\w+|(io\.)?\w+Len\w*Feature"
        r"|train\.(Example|SequenceExample|Features?|FeatureLists?|\w+List)|\w*TensorSpec"
        r"|test\.(TestCase|main|mock|get_temp_dir|is_built_with_\w+|Benchmark)"
        r"|(Sparse|Ragged)?Tensor(Value)?\b(?<!SparseTensor)(?<!RaggedTensor)|(contrib\.framework\.)?is_tensor"
        r"|core\.example|estimator\.ModeKeys|losses\.Reduction|dimension_value|data\.experimental\.AUTOTUNE",
        Effect.NONE,
    ),
    (r"test\.(is_gpu_available|gpu_device_name)|device|DeviceSpec", Effect.DEVICE),
    (r"TensorShape", Effect.SHAPE),
    (r"Session", Effect.SESSION),
    (r"placeholder", Effect.PLACEHOLDER),
    (r"Variable|VariableV1|ResourceVariable", Effect.VARIABLE),
    (r"assign(_add|_sub)?", Effect.ASSIGN),
    (r"(global_variables|local_variables|(lookup\.)?tables)_initializer"
     r"|initialize_all_(variables|tables)", Effect.INITIALIZER),
    (r"gradients", Effect.GRADIENT),
    (r"GradientTape|function", Effect.TAPE),
    (r"lookup\.(StaticHashTable(V1)?|HashTable)", Effect.TABLE),
    (r"lookup\.KeyValueTensorInitializer", Effect.CHECK),
    (r"data\.make_(one_shot|initializable)_iterator", Effect.ITERATOR),
    (r"data\.(Dataset(V\d)?(?!\.(from_generator|list_files))|TFRecordDataset|TextLineDataset)",
     Effect.DATASET),
    (r"random\.stateless_\w+", Effect.TENSORS),
    (r"(random\.)?set_(random_)?seed", Effect.SEED),
    (r"(random|truncated)_\w+_initializer", Effect.RANDOM),
    (r"\w+_initializer|initializers|custom_gradient|Graph|\w+Proto|\w+Options|\w+Def"
     r"|Run\w+|Register\w+|register_\w+|No\w+|no_gradient|Dimension|load_\w+|(en|dis)able_\w+"
     r"|make_template|executing_eagerly|\w+_enabled|\w+_mode|get_gradient_function"
     r"|(random\.)?get_seed|\w+_partitioner|make_tensor_proto|make_ndarray", Effect.UNKNOWN),
    (r"random\.\w+|random_\w+|truncated_normal|multinomial|nn\.dropout|image\.random_\w+",
     Effect.RANDOM),
    (r"(debugging\.)?(Assert|assert_(?!variables)\w+|check_numerics)|control_dependencies"
     r"|with_dependencies|verify_tensor_all_finite|no_op|variable_scope"
     r"|losses\.(?!get_|add_)[a-z]\w+", Effect.CHECK),
    (r"cond|case|while_loop|map_fn|scan|fold[lr]|TensorArray", Effect.CONTROL),
    (
        r"[\w.]*(placeholder|variable|collection|session|Session|graph|Queue|Reader|Accumulator"
        r"|rnn|sampl|fractional|py_func|numpy_function|CriticalSection)\w*"
        r"|(batch_)?scatter_(?!nd\b)\w+|count_up_to|[pP]rint|group|tuple|timestamp|hessians"
        r"|colocate_with|container|init_scope|op_scope|(io\.)?(read|write)_file|get_static_value"
        r"|(io\.)?match\w+|add_check_numerics_ops|initialize_\w+|wrap_function|vectorized_map"
        r"|layers|metrics|losses|summary|queue|lookup|data|distributions|keras\.backend"
        r"|train\.(\w*global_step|\w+_producer|\w*batch\w*|\w+_decay|Saver)"
        r"|contrib\.(layers|slim)\.(conv\w+|fully_connected|\w+_norm|\w+_pool\w+)",
        Effect.GRAPH,
    ),
    (
        r"(math|linalg|nn|image|strings|sparse|ragged|bitwise|signal|spectral|sets|manip|dtypes|io"
        r"|debugging|quantization)\.[a-z]\w*|(sparse\.)?SparseTensor|RaggedTensor|IndexedSlices"
        r"|[a-z]\w*$(?<!^contrib)(?<!^train)(?<!^keras)(?<!^test)(?<!^nn)(?<!^random)",
        Effect.TENSORS,
    ),
]  # fmt: skip


@cache
def public_name(dotted: str) -> str | None:
    """`dotted` without the root and `compat.v1`; a private name as its public twin is spelled."""
    root, _, name = dotted.partition(".")
    if root != "tensorflow":
        return None
    if name.startswith("python."):
        for module, namespace in _PRIVATE.items():
            if match := re.match(rf"python\.(?:{module})(\.|$)", name):
                return namespace + name[match.end() :]
    return re.sub(r"^(compat\.v[12](\.|$))+", "", name)


@cache
def effect_of(dotted: str) -> Effect:
    """The effect of a name under `tensorflow`."""
    name = public_name(dotted) or ""
    for pattern, effect in _PUBLIC:
        if re.match(rf"(?:{pattern})(?:\.|$)", name):
            return effect
    return Effect.UNKNOWN


_ATTRIBUTES = {
    Effect.SESSION: "eval run session test_session cached_session",
    Effect.RANDOM: "shuffle",
    Effect.EVALUATE: "evaluate",
    Effect.DATASET: "getNext assertDatasetProduces assertDatasetsEqual",
    Effect.SHAPE: "get_shape set_shape as_list ndims dims",
    Effect.ASSIGN: "assign assign_add assign_sub",
    Effect.INITIALIZER: "initializer",
    Effect.ITERATOR: "make_one_shot_iterator make_initializable_iterator get_next",
    Effect.EAGER_ONLY: "numpy",
    Effect.DEVICE: "device list_devices",
    Effect.GRAPH: "op graph consumers as_default minimize apply_gradients compute_gradients"
    " initialized_value string_handle make_initializer checkedThread assertShapeEqual"
    " scatter_add scatter_sub scatter_update scatter_nd_update merge_with assertDeviceEqual",
}
_ATTRIBUTE_EFFECTS = {
    name: effect for effect, names in _ATTRIBUTES.items() for name in names.split()
}
# What these give is known while the graph is built.
STATIC_ATTRIBUTES = frozenset({"shape", "get_shape", "dtype", "ndims"})

# Packages that never touch TensorFlow, beside the standard library.
_PLAIN_PACKAGES = frozenset(
    {"numpy", "scipy", "pandas", "six", "absl", "mock", "pytest", "parameterized", "google"}
    | {"PIL", "cv2", "matplotlib", "sklearn", "yaml", "attr", "h5py", "sympy", "future", "ddt"}
    | {"tqdm", "requests", "mpmath", "nose", "multipledispatch", "past", "networkx"}
    | sys.stdlib_module_names - {"test"}
)


def effect_of_attribute(name: str) -> Effect:
    """What an attribute of an unknown object may do, going by its name alone."""
    if name.startswith("assertRaises"):
        return Effect.RAISES
    if name.startswith(("assertAll", "assertNotAll")):
        return Effect.EVALUATE
    return _ATTRIBUTE_EFFECTS.get(name, Effect.NONE)


def is_plain_package(name: str) -> bool:
    return name in _PLAIN_PACKAGES
