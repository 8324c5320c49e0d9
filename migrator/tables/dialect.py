"""Tells names that only TensorFlow 1 has from those that only TensorFlow 2 has."""

from functools import cache

from migrator.tables import store

_PRIVATE = ("python", "core")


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
