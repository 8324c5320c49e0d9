"""Tells names that only TensorFlow 1 has from those that only TensorFlow 2 has."""

from functools import cache

from migrator.knowledge import existence, store
from migrator.knowledge.signature import parse_signature
from migrator.knowledge.standalone import minors_with

_PRIVATE = ("python", "core")
# Keras 3 shares these with standalone Keras 2.0 to 2.3, though neither tf.keras had them.
_KERAS_2 = ("keras.legacy", "keras.metrics.categorical_hinge")


@cache
def only_in_v1(dotted: str) -> bool:
    """Whether `dotted`, such as "tensorflow.placeholder", works on 1.15 and not on 2."""
    parts = _parts(dotted)
    if not parts:
        return False
    if parts[0] == "contrib":
        return True
    if parts[0] in _PRIVATE:
        return _private_versions(parts) == "1"
    return _leaves(parts, store.v2(), store.v1())


@cache
def only_in_v2(dotted: str) -> bool:
    """Whether `dotted`, such as "tensorflow.random.set_seed", works on 2 and not on 1.15."""
    parts = _parts(dotted)
    if not parts:
        return dotted.partition(".")[0] == "tf_keras"
    if parts[0] in _PRIVATE:
        return _private_versions(parts) == "2"
    return _leaves(parts, store.v1(), store.v2())


@cache
def only_in_keras_3(dotted: str) -> bool:
    """Whether `dotted`, such as "tensorflow.keras.ops" or "keras.ops", came with Keras 3."""
    package, *steps = dotted.removeprefix(store.ROOT).split(".")
    if package != "keras" or not steps or any(step.startswith("_") for step in steps):
        return False
    if dotted.startswith("keras.") and minors_with(dotted):
        return False
    for length in range(1, len(steps) + 1):
        path = tuple(steps[:length])
        name = ".".join(["keras", *path])
        if not (name in store.v1() or existence.takeable_in("tf_keras", path) or name in _KERAS_2):
            is_module = store.v1().get(name.rpartition(".")[0], store.MODULE) == store.MODULE
            return is_module and bool(existence.takeable_in("keras", path))
    return False


@cache
def left_with_keras_2(dotted: str) -> bool:
    """Whether standalone Keras had `dotted`, such as "keras.backend.sum", and Keras 3 never did."""
    return bool(minors_with(dotted)) and not existence.takeable_in("keras", _steps(dotted))


@cache
def came_after_keras_2_3(dotted: str) -> bool:
    """Whether `dotted`, such as "keras.layers.Rescaling", needs a Keras for TensorFlow 2."""
    steps = _steps(dotted)
    if minors_with(dotted) or any(step.startswith("_") for step in steps):
        return False
    return bool(existence.takeable_in("tf_keras", steps))


def _steps(dotted: str) -> tuple[str, ...]:
    return tuple(dotted.split(".")[1:])


@cache
def left_with_v1(dotted: str) -> bool:
    """Whether no TensorFlow 2 ever had `dotted`. Keras, Estimator and private names left later."""
    parts = _parts(dotted)
    if not only_in_v1(dotted) or parts[0] in (*_PRIVATE, "keras", "estimator", "compat"):
        return False
    if ".".join(parts).startswith(("contrib", "layers", "nn.rnn_cell")):
        return True
    names = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
    return store.compat_v1(next(name for name in names if name not in store.v2())) is not None


@cache
def keywords_of_one_version(dotted: str) -> tuple[frozenset[str], frozenset[str]]:
    """For a public function of both versions: the keywords that only 1.15 takes, and only 2."""
    name = dotted.removeprefix(store.ROOT)
    old, new = parse_signature(store.v1().get(name)), parse_signature(store.v2().get(name))
    if old is None or new is None or name.startswith("keras."):
        return frozenset(), frozenset()
    return (
        frozenset(word for word in old.names if not new.accepts(word)),
        frozenset(word for word in new.names if not old.accepts(word)),
    )


def _parts(dotted: str) -> list[str]:
    root, *parts = dotted.split(".")
    return parts if root == "tensorflow" else []


def _leaves(parts: list[str], absent: dict[str, str], present: dict[str, str]) -> bool:
    """Whether the first step that is not in `absent` is in `present`."""
    for length in range(1, len(parts) + 1):
        name = ".".join(parts[:length])
        if name not in absent:
            return name in present
    return False


def _private_versions(parts: list[str]) -> str:
    for length in range(len(parts), 0, -1):
        module = ".".join(parts[:length])
        versions = store.modules().get(module)
        if versions == "12" and length < len(parts) and "keras" not in parts:
            target = store.moves("private").get(f"{module}.{parts[length]}", "same")
            # The layers and cells still exist there, although they are moved to tf-keras.
            if target != "same" and not (target or "").startswith(store.KERAS_ROOTS):
                return "1"
        if versions:
            return versions
    return ""
