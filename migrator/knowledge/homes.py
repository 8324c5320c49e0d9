"""How a successor is imported, and which package it needs."""

import re

from migrator.knowledge import store
from migrator.knowledge.overrides.estimator import BRIDGE, EXTRAS, PACKAGE
from migrator.knowledge.store import COMPAT, KERAS_V1, ROOT
from migrator.runtime import definitions

_LEGACY = KERAS_V1 + ".__internal__.legacy"
_LEGACY_HOMES = {
    f"{_LEGACY}.layers": "layers",
    f"{_LEGACY}.rnn_cell": "nn.rnn_cell",
    KERAS_V1: "keras",
}
# The modules that `import tf_slim` makes attributes of the package.
_SLIM_ATTRIBUTES = (
    *("evaluation", "learning", "losses", "metrics", "model_analyzer", "queues", "summaries"),
)
_PACKAGES = {
    BRIDGE: (PACKAGE, "tf-keras"),
    EXTRAS: (PACKAGE, "tf-keras"),
    "tensorboard": ("tensorboard",),
    "tensorflow_probability": ("tensorflow-probability", "tf-keras"),
    "tf_keras": ("tf-keras",),
    "tf_slim": ("tf-slim",),
}
# TensorFlow 1 installed TensorBoard along with itself, and TensorFlow 2 does not. Only these
# call into it: the summaries of `tf.compat.v1`, and the writers of both versions, do not.
_NEEDS_TENSORBOARD = re.compile(
    r"(?:tensorboard|tensorflow(?:\.compat\.v2)?\.summary\.(?:audio|histogram|image|scalar|text)"
    r"|(?:tensorflow|tf_keras|keras)\.(?:[\w.]+\.)?callbacks(?:_v1)?\.TensorBoard)(?:\.|$)"
)


def split(target: str, is_module: bool = False) -> tuple[str, str]:
    """The module to import for `target`, and the attributes that lead on from it."""
    root, _, rest = target.partition(".")
    module = root
    if target.startswith(("tensorflow.python.", "tensorflow.core.")):
        module = target
        while "2" not in store.modules().get(module.removeprefix(ROOT), ""):
            module = module.rpartition(".")[0]
    elif target.startswith(KERAS_V1):
        module = next(home for home in _LEGACY_HOMES if f"{target}.".startswith(home + "."))
    elif root == "tensorboard" or target.startswith("tf_keras.src.") or _is_deep_slim(target):
        module = target if is_module else target.rpartition(".")[0]
    elif root == "tf_slim" and is_module and rest and rest not in _SLIM_ATTRIBUTES:
        module = target
    return module, target[len(module) + 1 :]


def _is_deep_slim(target: str) -> bool:
    root, *parts = target.split(".")
    return root == "tf_slim" and len(parts) > (2 if parts and parts[0] in _SLIM_ATTRIBUTES else 1)


def is_importable(module: str) -> bool:
    """Whether `from module import x` works, for the parent of a successor."""
    if is_shadowed(module) or module.startswith("_"):
        return False
    if module.startswith(("tensorflow.python", "tensorflow.core")):
        return "2" in store.modules().get(module.removeprefix(ROOT), "")
    if module.startswith(COMPAT):
        return store.compat_v1(module.removeprefix(COMPAT)) == store.MODULE and (
            not module.endswith((".flags", ".app"))
        )
    return not module.startswith("tensorflow_probability.")


def is_shadowed(module: str) -> bool:
    """Whether importing `module` finds a folder of internals, which then hides the API."""
    is_api = store.v2().get(module.removeprefix(ROOT)) == store.MODULE
    return is_api and f"{module}.".startswith(("tensorflow.distribute.", "tensorflow.lite."))


def is_in_v1_keras(dotted: str) -> bool:
    """Whether `dotted` is one of tf-keras's TensorFlow 1 names, or an attribute of one."""
    for home, public in _LEGACY_HOMES.items():
        if dotted.startswith(home + "."):
            return store.moves("keras").get(public + dotted.removeprefix(home)) is not None
    return False


def public_keras(dotted: str) -> str | None:
    """The same path under `tf_keras`, for one in its old API. It may mean another thing."""
    is_old = f"{dotted}.".startswith(KERAS_V1 + ".") and not dotted.startswith(_LEGACY)
    return "tf_keras" + dotted.removeprefix(KERAS_V1) if is_old else None


def packages(target: str) -> tuple[str, ...]:
    """What has to be installed, besides TensorFlow, to use `target`."""
    root = target.partition(".")[0].partition("(")[0]
    is_ours = root.startswith("_") and root[1:] in definitions.files()
    if is_ours and "tf_keras" in definitions.imported_packages(root):
        return ("tf-keras",)
    return _PACKAGES.get(root, ())


def needs_tensorboard(dotted: str) -> bool:
    """`dotted` is a name in migrated code."""
    return _NEEDS_TENSORBOARD.match(dotted) is not None
