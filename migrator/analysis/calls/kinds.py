"""Groups of effects, and what is known of names that are not TensorFlow's."""

import sys

from migrator.knowledge.effects import Effect
from migrator.model.support import HELPER_PREFIX

PIN = f"{HELPER_PREFIX}graph_mode"  # How the names of the pins that we write start.
EXCEPTIONS = "except_for"  # The keyword by which the pin of a class leaves tests out.
INHERITED = "inherited"  # The one by which it takes the tests of its bases instead.

# Calling these leaves something in the default graph.
BUILDS = (
    Effect.TENSORS | Effect.DATASET | Effect.CHECK | Effect.CONTROL | Effect.RANDOM | Effect.SEED
    | Effect.VARIABLE | Effect.ASSIGN | Effect.TABLE | Effect.INITIALIZER | Effect.ITERATOR
    | Effect.PLACEHOLDER | Effect.GRADIENT | Effect.SESSION | Effect.GRAPH
)  # fmt: skip
USES_TENSORFLOW = BUILDS | Effect.UNKNOWN | Effect.EVALUATE | Effect.TAPE | Effect.ASKS_FOR_MODE
# With these, two runs that are fed the same may differ.
STATEFUL = Effect.RANDOM | Effect.ASSIGN | Effect.VARIABLE | Effect.TABLE | Effect.ITERATOR
COMPARING = ("assertAll", "assertNotAll")  # How the assertions start that evaluate tensors.

_ATTRIBUTES = {
    Effect.SESSION: "eval run session test_session cached_session",
    Effect.RANDOM: "shuffle",
    Effect.EVALUATE: "evaluate",
    Effect.DATASET: "getNext assertDatasetProduces assertDatasetsEqual",
    Effect.SHAPE: "get_shape set_shape as_list ndims dims assertShapeEqual",
    Effect.ASSIGN: "assign assign_add assign_sub",
    Effect.INITIALIZER: "initializer",
    Effect.ITERATOR: "make_one_shot_iterator make_initializable_iterator get_next",
    Effect.EAGER_ONLY: "numpy",
    Effect.DEVICE: "device list_devices",
    Effect.GRAPH: "op graph consumers as_default minimize apply_gradients compute_gradients"
    " initialized_value string_handle make_initializer checkedThread"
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
    if name.startswith(COMPARING):
        return Effect.EVALUATE
    return _ATTRIBUTE_EFFECTS.get(name, Effect.NONE)


def is_plain_package(name: str) -> bool:
    return name in _PLAIN_PACKAGES
