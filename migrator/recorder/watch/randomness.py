"""Seeds each random op that has no seed of its own, so that both sides draw the same numbers.

TensorFlow 1 seeds such an op with the count of all ops before it, TensorFlow 2 with the count of
unseeded random ops. The second is what the migrated test will meet, so both sides get it.
"""

from __future__ import annotations

import os
import sys
import weakref
from typing import Any

import numpy as np
from tensorflow.python.eager import context
from tensorflow.python.framework import ops, random_seed, versions

from ...recording.job import EQUAL_DRAWS, OTHER_DRAWS, OWN_DRAWS, Job
from ...recording.records import Draws
from ..basics.hooks import Function, around
from .generators import Generators

_SEED = random_seed.DEFAULT_GRAPH_SEED
_MNIST = os.path.join("learn", "datasets", "mnist.py")
_OTHER_OP_SEEDS = 1_000_003


class Randomness:
    def __init__(self, job: Job, embedded: bool, generators: Generators) -> None:
        self._generators = generators
        self._draws = Draws()
        self._job = job
        self._embedded = embedded
        self._replay: list[list[int]] = []
        self._in_earlier_passes = 0
        self._counts: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        around(random_seed, "get_seed")(self._get_seed)

    def end_test(self) -> Draws:
        self._draws.in_python = self._generators.has_drawn
        return self._draws

    def start_test(self, name: str) -> None:
        self._draws = Draws()
        self._replay = self._job.replay.get(name, [])
        self.start_pass()

    def start_pass(self) -> None:
        """A test that runs in both modes draws eagerly what it would if it ran only so."""
        self._in_earlier_passes = len(self._draws.seeds)
        self._generators.start_afresh()

    def _get_seed(self, original: Function, op_seed: Any) -> Any:
        # These only ask for the global seed, and draw nothing.
        caller = sys._getframe(2).f_code
        if caller.co_name == "_tf1_graph_mode" or caller.co_filename.endswith(_MNIST):
            return original(op_seed)
        eager = context.executing_eagerly()
        self._draws.eager_ops += eager
        self._draws.graph_ops += not eager
        if self._job.draws == EQUAL_DRAWS:
            return _SEED, 1
        if op_seed is not None:
            return original(op_seed)
        graph = ops.get_default_graph()
        global_seed = context.global_seed() if eager else graph.seed
        own = original(None) if global_seed is not None else (None, None)
        if self._job.draws == OWN_DRAWS:
            as_version_1 = self._embedded and global_seed is not None and not eager
            seeds = original(graph.version) if as_version_1 else own
        else:
            seeds = self._chosen(original, own, None if eager else graph)
            self._draws.reseeded |= bool(seeds != own) or self._embedded
        if all(seed is None or isinstance(seed, (int, np.integer)) for seed in seeds):
            numbers = [None if seed is None else int(seed) for seed in seeds]
            self._draws.seeds.append([*numbers, sys._getframe(2).f_code.co_name])
        return seeds

    def _chosen(self, get_seed: Function, own: Any, graph: Any) -> Any:
        position = len(self._draws.seeds) - self._in_earlier_passes
        has_global_seed = own[0] is not None
        if self._job.draws == OTHER_DRAWS:
            return _SEED, _OTHER_OP_SEEDS * (self._job.redraw + 1) + position
        if len(self._draws.seeds) < len(self._replay):
            graph_seed, op_seed = self._replay[len(self._draws.seeds)][:2]
            return own[0] if has_global_seed else graph_seed, op_seed
        if not has_global_seed:
            return _SEED, position
        if graph is None or not versions.VERSION.startswith("1."):
            return own
        count = self._counts.get(graph, 0)
        self._counts[graph] = count + 1
        return get_seed(count)
