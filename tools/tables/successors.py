"""Finds where each Keras, private and contrib name of 1.15 lives now.

A successor that starts with `tensorflow.` and is itself a name of 1.15 stands for whatever
becomes of that name.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from importlib import import_module

from migrator.knowledge.store import COMPAT, KERAS_ROOTS, KERAS_V1, MODULE, ROOT, VALUE
from tools.tables.listing import ApiListing, is_public, is_under, last, parent

Moves = dict[str, str | None]

_PRIVATE = ("tensorflow.python", "tensorflow.core")
_CONTRIB = "tensorflow.contrib"
# What private modules had imported from elsewhere, and TensorFlow 2's users have as well.
_STILL_THERE = {"numpy", "six", *sys.stdlib_module_names} - {"imp", "distutils"}
_OLD_KERAS = "tensorflow.python.keras"
_ESTIMATOR = "tensorflow.estimator"
_OLD_LAYERS = (_OLD_KERAS, "tensorflow.python.layers", "tensorflow.python.ops.rnn_cell_impl")
_LEGACY = KERAS_V1 + ".__internal__.legacy"
_PLUMBING = ("keras_export", "make_all", "tf_export")
# These only repeat, through star imports, what other modules define.
_STAR_IMPORTERS = tuple(
    "tensorflow.contrib." + name for name in ("quantization", "specs", "keras.api", "grid_rnn")
)
# Where a part of contrib went that was not simply an alias of something in TensorFlow.
_NEW_HOMES = {
    "bayesflow": ("tensorflow_probability.monte_carlo",),
    "data": ("tensorflow.data.experimental",),
    "distributions": ("tensorflow_probability",),
    "framework": ("tf_slim",),
    "layers": ("tf_slim",),
    "losses": ("tf_slim.losses",),
    "metrics": ("tf_slim.metrics",),
    "slim": ("tf_slim",),
    "training": ("tf_slim.training",),
}


class Successors:
    def __init__(self, old: ApiListing, new: ApiListing) -> None:
        self._old = old
        self._new = new

    def keras(self) -> Moves:
        """The tf-keras name of each public Keras symbol, layer and RNN cell."""
        return {name: self._in_keras(name) for name in self._old if is_under(name, *KERAS_ROOTS)}

    def estimator(self) -> Moves:
        """The few names under `tf.estimator` that are something else as well."""
        moves: Moves = {}
        for name in self._old:
            if is_under(name, _ESTIMATOR) and self._old.shape(name).startswith("("):
                others = [a for a in self._old.aliases(name) if not is_under(a, _ESTIMATOR)]
                kept = [a for a in others if is_public(a)] or [a for a in others if a in self._new]
                if kept:
                    moves[name] = min(kept, key=lambda a: (parent(a) != self._old.home(a), len(a)))
        return moves

    def private(self) -> Moves:
        """Private names that left their module, or that belong to Keras. None: gone."""
        moves: Moves = {}
        for name in self._old:
            if not is_under(name, *_PRIVATE) or name in self._old.modules:
                continue
            if not self._is_worth_listing(name):
                continue
            target = self._of_private(name)
            if target != name and (target or parent(name) in self._new.modules):
                moves[name] = target
        modules = [name for name in self._old.modules if is_under(name, *_PRIVATE)]
        lost = [m for m in modules if m not in self._new.modules or is_under(m, _OLD_KERAS)]
        return moves | self._of_modules(lost, moves) | {_OLD_KERAS: "tensorflow.keras"}

    def contrib(self) -> Moves:
        """The names under contrib that have a successor."""
        moves: Moves = {}
        modules = []
        for name in self._old:
            if not name.startswith("tensorflow.contrib.") or "._" in name:
                continue
            if self._old.shape(name) == MODULE and ".contrib." in self._old.home(name):
                modules.append(name)
            elif self._is_contrib_api(name) and (target := self._of_contrib(name)):
                moves[name] = target
        return moves | self._of_modules(modules, moves)

    def originals(self, private: Moves) -> dict[str, str]:
        """The other names of what the overrides may give a successor: contrib, and the lost."""
        contrib = [
            name
            for name in self._old
            if is_under(name, _CONTRIB) and is_under(self._old.home(name), _CONTRIB)
            if not is_under(name, *_STAR_IMPORTERS)
        ]
        lost = [n for n in self._old if is_under(n, *_PRIVATE) and n not in self._new]
        names = contrib + [n for n in lost if not private.get(n) and self._is_worth_listing(n)]
        return {name: found for name in names if (found := self._original(name)) != name}

    def _in_keras(self, name: str) -> str | None:
        short = name.removeprefix(ROOT)
        if COMPAT + short not in self._new:
            return None
        if not is_under(short, "keras"):
            return f"{_LEGACY}.{short.removeprefix('nn.')}"
        path = short.removeprefix("keras")
        if self._old.shape(name) != MODULE:
            aliases = self._new.aliases(COMPAT + short)
            same = [a for a in aliases if a.startswith("tf_keras.") and ".src." not in a]
            if same:
                return _closest("tf_keras" + path, same)
        return KERAS_V1 + path

    def _is_worth_listing(self, name: str) -> bool:
        """Leaves out only the glue that SWIG and the op generator put into each of their files."""
        if "pywrap_tensorflow" in name and self._old.home(name) != parent(name):
            return last(parent(name)) == "pywrap_tensorflow" and not name.endswith("_swigregister")
        return not (last(parent(name)).startswith("gen_") and last(name).startswith("_"))

    def _of_private(self, name: str) -> str | None:
        public = self._public_alias(name)
        is_layer = is_under(self._old.home(name), *_OLD_LAYERS)
        if public and (name not in self._new or (is_layer and is_under(public, *KERAS_ROOTS))):
            return public
        if is_under(name, _OLD_KERAS) and is_under(self._old.home(name) or name, _OLD_KERAS):
            wanted = "tf_keras.src" + name.removeprefix(_OLD_KERAS)
            if found := self._definition(name, wanted, "tf_keras.src"):
                return found
        if name in self._new:
            return name
        home = self._old.home(name)
        if self._old.shape(name) == MODULE:
            return home if home in self._old.modules or home in _STILL_THERE else None
        if home in _STILL_THERE and self._old.own_name(name) in dir(import_module(home)):
            return f"{home}.{self._old.own_name(name)}"
        original = self._original(name)
        if original != name and (found := self._of_private(original)):
            return found
        return self._definition(name, name, *_PRIVATE) or self._surviving_alias(name)

    def _original(self, name: str) -> str:
        """The name under which the object was defined, if it is a function or a class."""
        if not self._old.shape(name).startswith("("):
            return name
        home, own = self._old.home(name), self._old.own_name(name)
        defined = [alias for alias in self._old.aliases(name) if parent(alias) == home]
        return min(defined, key=lambda alias: (last(alias) != own, alias), default=name)

    def _surviving_alias(self, name: str) -> str | None:
        """Another name of the same function or class, which TensorFlow 2 still has."""
        shape = self._old.shape(name)
        kept = [
            alias
            for alias in self._old.aliases(name)
            if is_under(alias, *_PRIVATE) and not is_under(alias, _OLD_KERAS)
            if alias in self._new and _is_alike(shape, self._new.shape(alias))
        ]
        return _closest(name, kept) if kept and shape.startswith("(") else None

    def _public_alias(self, name: str) -> str | None:
        if self._old.shape(name) == MODULE:
            return None
        public = [alias for alias in self._old.aliases(name) if is_public(alias)]
        # Several initializers are exported under Keras as well, but do not need it.
        return min(
            public,
            key=lambda alias: (
                is_under(alias, _ESTIMATOR, *KERAS_ROOTS),
                last(alias) != last(name),
                len(alias),
            ),
            default=None,
        )

    def _definition(self, name: str, wanted: str, *roots: str) -> str | None:
        """A definition under `roots` that is recognisably the old `name`."""
        shape = self._old.shape(name)
        # The dataset classes got an underscore when each moved to a file of its own.
        hidden = self._new.named("_" + last(name)) if last(name).endswith("Dataset") else []
        found = [
            other
            for other in self._new.named(last(name)) + hidden
            if is_under(other, *roots)
            and not is_under(other, _OLD_KERAS)
            and (".gen_" in name or ".gen_" not in other)
            and (other == wanted or self._new.home(other) == parent(other) or shape == VALUE)
            and _is_alike(shape, self._new.shape(other))
        ]
        if shape == VALUE or last(name).startswith("_"):
            # Such names repeat by chance, so only a near neighbour counts.
            found = [other for other in found if _is_near(wanted, other, shape)]
        return _closest(wanted, found) if found else None

    def _is_contrib_api(self, name: str) -> bool:
        if self._old.shape(name) == MODULE:
            return name == "tensorflow.contrib.framework.nest"
        return not (is_under(name, *_STAR_IMPORTERS) or last(name) in _PLUMBING or ".gen_" in name)

    def _of_contrib(self, name: str) -> str | None:
        home = self._old.home(name)
        if self._old.shape(name) == MODULE:
            return home
        # TensorFlow Probability's distributions do not mix with those left in TensorFlow.
        if is_under(name, "tensorflow.contrib.distributions") and (copy := self._copy_of(name)):
            return copy
        if public := self._public_alias(name):
            return public
        private = [alias for alias in self._old.aliases(name) if is_under(alias, *_PRIVATE)]
        return _closest(f"{home}.{last(name)}", private) if private else self._copy_of(name)

    def _copy_of(self, name: str) -> str | None:
        """The same code in the package that took over this part of contrib."""
        home = self._old.home(name)
        parts = {name.split(".")[2], *home.split(".")[2:3]}
        roots = [root for part in sorted(parts) for root in _NEW_HOMES.get(part, ())]
        found = [
            other
            for other in self._new.named(last(name))
            if is_under(other, *roots) and self._is_copy(name, other)
        ]
        words = set(f"{name}.{home}".split(".")) | {"tf_slim"}
        return min(
            found,
            key=lambda other: (len(set(other.split(".")) - words), other.count("."), other),
            default=None,
        )

    def _is_copy(self, name: str, other: str) -> bool:
        """tf-slim kept contrib's file names, which tells apart the many `inception_v1`s."""
        if self._new.shape(other) == MODULE:
            return False
        if not other.startswith("tf_slim."):
            return True
        home = self._old.home(name)
        if not home:
            return self._new.shape(other) == VALUE
        return last(home) == last(self._new.home(other))

    def _of_modules(self, modules: Iterable[str], moves: Moves) -> Moves:
        """A module follows most of its names, where they kept their spelling."""
        votes: dict[str, Counter[str]] = {module: Counter() for module in modules}
        for name, target in moves.items():
            kept = target and last(name) == last(target)
            if target and kept and parent(name) in votes and self._is_own(name):
                votes[parent(name)][parent(target)] += 1
        sizes = Counter(
            parent(name) for name in self._old if parent(name) in votes and self._is_own(name)
        )
        found: Moves = {}
        for module, homes in votes.items():
            homes.pop("tensorflow", None)
            best = min(homes, key=lambda home: (-homes[home], home), default=None)
            if best and 3 * homes[best] >= sizes[module]:
                found[module] = best
        return found

    def _is_own(self, name: str) -> bool:
        """Whether `name` is a function or class that its module means to offer."""
        if not self._old.shape(name).startswith("(") or last(name).startswith("_"):
            return False
        is_facade = ".contrib." in name and ".python." not in name
        return is_facade or is_under(self._old.home(name), self._old.home(parent(name)))


def _closest(wanted: str, names: list[str]) -> str:
    def distance(name: str) -> tuple[bool, bool, bool, int, int, str]:
        shared = len(set(wanted.split(".")) & set(name.split(".")))
        other_module = last(parent(name)) != last(parent(wanted))
        return name != wanted, last(name) != last(wanted), other_module, -shared, len(name), name

    return min(names, key=distance)


def _is_near(wanted: str, other: str, shape: str) -> bool:
    same_file = last(parent(other)) == last(parent(wanted))
    return same_file or (shape != VALUE and parent(parent(other)) == parent(parent(wanted)))


def _is_alike(old_shape: str, new_shape: str) -> bool:
    """Whether two things of one name are of one kind and, if callable, share most parameters."""
    if not (old_shape.startswith("(") and new_shape.startswith("(")):
        return old_shape == new_shape
    before, after = (
        {part.partition("=")[0] for part in shape[1:-1].split(", ")}
        for shape in (old_shape, new_shape)
    )
    return 2 * len(before & after) >= len(before)
