"""What using a TensorFlow name does, as far as the choice of execution mode goes."""

import re
from enum import IntFlag, auto
from functools import cache

from migrator.knowledge import store
from migrator.knowledge.overrides.effects import CLASSES_WITH_EFFECTS, EFFECTS, FOREIGN, NAMESPACES
from migrator.knowledge.store import MODULE, ROOT

_V2 = "compat.v2."
_COMPAT = re.compile(r"^(compat\.v[12](\.|$))+")


class Effect(IntFlag):
    NONE = 0
    TENSORS = auto()  # Builds ops whose value depends on their inputs alone.
    DATASET = auto()
    EVALUATE = auto()  # Reads a value in a way that works in both modes.
    CHECK = auto()  # Builds assertion ops or scopes, which eager execution takes in its stride.
    CONTROL = auto()  # Branches or loops in the graph.
    SHAPE = auto()  # Looks at static shapes, which eager execution knows more of.
    RAISES = auto()  # Expects an error.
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
    ASKS_FOR_MODE = auto()  # Takes another path under eager execution.


@cache
def public_name(dotted: str) -> str | None:
    """`dotted` without the root and `compat.v1`; a private name as its public twin is spelled."""
    root, _, name = dotted.partition(".")
    if root != "tensorflow":
        return None
    if not name.startswith("python."):
        return _COMPAT.sub("", name)
    for stem, rest in _splits(name)[:-1]:
        twin = _chief(stem)
        if not twin.startswith(("python.", "contrib.")):
            return _COMPAT.sub("", twin) + rest
    for module, namespace in NAMESPACES.items():
        if name.startswith(module):
            return namespace + name.rpartition(".")[2]
    return name


@cache
def effect_of(dotted: str) -> Effect:
    """The one gravest effect of a name under `tensorflow`; `UNKNOWN` unless the tables say."""
    if not dotted.startswith(ROOT):
        return Effect.UNKNOWN
    name = dotted.removeprefix(ROOT)
    if compat := _COMPAT.match(name):
        name = _V2 * compat[1].startswith(_V2) + name[compat.end() :]
    for stem, rest in _splits(name):
        if stem.removeprefix(_V2) in FOREIGN:
            return Effect.NONE
        chief = _chief(stem)
        if (effect := _listed(chief)) is not None:
            return _of_attribute(chief, effect, rest) if rest else effect
    return Effect.UNKNOWN


def _of_attribute(owner: str, effect: Effect, rest: str) -> Effect:
    if (member := _listed(owner + rest)) is not None:
        return member
    if effect not in (Effect.NONE, Effect.TENSORS, Effect.DATASET):
        return effect
    is_module = store.v1().get(owner.removeprefix(_V2)) == MODULE or owner in store.modules()
    if effect is not Effect.NONE or is_module:
        return Effect.UNKNOWN
    is_plain = owner not in CLASSES_WITH_EFFECTS or rest[1:] in CLASSES_WITH_EFFECTS[owner]
    return Effect.NONE if is_plain else Effect.UNKNOWN


def _splits(name: str) -> list[tuple[str, str]]:
    """`("a.b", "")`, `("a", ".b")`."""
    ends = [len(name), *(dot.start() for dot in reversed(list(re.finditer(r"\.", name))))]
    return [(name[:end], name[end:]) for end in ends]


def _chief(name: str) -> str:
    """Also for what only TensorFlow 2 calls so, which is looked up under its name in 1.15."""
    if name.startswith("python."):
        return store.chief(_former_names().get(name, name))
    is_new = name in store.v2() and name not in store.v1()
    return store.chief(_V2 + name if is_new else name)


def _listed(chief: str) -> Effect | None:
    name = _overrides().get(chief) or store.effects().get(chief)
    return Effect[name] if name else None


@cache
def _overrides() -> dict[str, str]:
    spellings = ((prefix + name, EFFECTS[name]) for prefix in (_V2, "") for name in EFFECTS)
    return {store.chief(name): effect for name, effect in spellings}


@cache
def _former_names() -> dict[str, str]:
    """The private names of 1.15 by their successors in modules that 1.15 did not have."""
    moves = ((old, (new or "").removeprefix(ROOT)) for old, new in store.moves("private").items())
    return {new: old for old, new in moves if store.modules().get(new.rpartition(".")[0]) == "2"}
