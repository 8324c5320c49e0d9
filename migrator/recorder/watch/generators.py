"""Seeds the random generators of Python and NumPy, where the code itself does not."""

from __future__ import annotations

import pickle
import random
import sys
from typing import Any

import numpy as np
from tensorflow.python.framework import random_seed

from ..basics.callers import Callers
from ..basics.hooks import Function, around

_NUMPYS_ENTROPY = ("numpy.random.bit_generator", "numpy.random._bit_generator")


class Generators:
    def __init__(self, callers: Callers, seed: int) -> None:
        self._callers, self._own_seed = callers, seed
        self._entropy, self._for_keras = random.Random(), random.Random()
        self._state_of: dict[Function, Function] = {
            random.seed: random.getstate,
            np.random.seed: lambda: pickle.dumps(np.random.get_state()),
        }
        self._seeders = list(self._state_of)
        self.start_afresh()
        self.given: dict[str, str] = {}
        for name in _NUMPYS_ENTROPY:
            around(sys.modules.get(name), "randbits")(self._random_bits)
        around(random.Random, "__init__")(self._new_generator)
        around(random, "seed")(self._seed)
        around(np.random, "seed")(self._seed)
        around(random, "randint")(self._random_integer)

    def start_afresh(self) -> None:
        for seed in self._seeders:
            seed(random_seed.DEFAULT_GRAPH_SEED + self._own_seed)
        self._states = {seed: self._state_of[seed]() for seed in self._seeders}
        self._entropy.seed(1 + 2 * self._own_seed)
        self._for_keras.seed(2 + 2 * self._own_seed)
        self._untouched, self._is_reseeded = self._entropy.getstate(), False

    @property
    def has_drawn(self) -> bool:
        """From a generator that only the recorder seeded."""
        moved = (self._state_of[seed]() != state for seed, state in self._states.items())
        return any(moved) or self._is_reseeded or self._entropy.getstate() != self._untouched

    def _users_place(self) -> str:
        """Of the call that reached a hook; empty if it is not the user's."""
        frame = sys._getframe(3)
        is_users = self._callers.is_users_file(frame.f_code.co_filename)
        return str(self._callers.place(frame)) if is_users else ""

    def _random_bits(self, original: Function, bits: int) -> Any:
        return self._entropy.getrandbits(bits) if self._users_place() else original(bits)

    def _new_generator(self, original: Function, generator: Any, x: Any = None) -> None:
        is_ours = x is None and self._users_place()
        original(generator, self._entropy.getrandbits(32) if is_ours else x)

    def _seed(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        # A module that seeds a generator once counts on the sequence running on through its tests.
        is_tensorflows = sys._getframe(2).f_globals.get("__name__", "").startswith("tensorflow")
        if not is_tensorflows and original in self._seeders:
            self._seeders.remove(original)
        self._states.pop(original, None)
        place, seed = self._users_place(), next(iter([*args, *kwargs.values()]), None)
        if seed is None and (not place or sys._getframe(2).f_code.co_name == "_tf1_read_mnist"):
            self._is_reseeded = True
            return original(3 + 2 * self._own_seed)  # The same, however often a library asks.
        if seed is None:
            return original(self._entropy.getrandbits(32))
        if place:
            self.given.setdefault(place, repr(seed))
        return original(*args, **kwargs)

    def _random_integer(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        """Newer versions of Keras take seeds from here, which would shift the script's draws."""
        caller = sys._getframe(2).f_globals.get("__name__", "")
        is_keras = caller.partition(".")[0] in ("keras", "tf_keras")
        return (self._for_keras.randint if is_keras else original)(*args, **kwargs)
