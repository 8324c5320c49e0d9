"""Lets a Keras model that trained in a graph be compared with one that now trains eagerly.

What its methods return is recorded, and its weights, dropout and batches get the same draws.
"""

from __future__ import annotations

import inspect
import itertools
import re
import sys
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from types import FrameType, ModuleType
from typing import Any, Callable

import numpy as np

from ....recording.events import StepValue
from ...basics.hooks import Function, around
from ...trace import Trace
from ..fetches import leaves

_MODULES = re.compile(
    r"(tensorflow(_core)?\.python\.keras|(tf_)?keras(\.src)?)"
    r"\.(backend|engine\.training(_v1)?|layers\.(core|regularization\.dropout))$"
)
_METHODS = ("fit", "evaluate", "predict")
_METHODS_ON_BATCH = ("train_on_batch", "test_on_batch", "predict_on_batch")
_FIRST_DROPOUT_SEED = 7_000_000


class KerasModels:
    def __init__(self, trace: Trace, record: Callable[[FrameType, list[StepValue]], None]) -> None:
        self.is_used = False
        self.depth = 0  # Of calls to a model's methods.
        self._trace, self._record = trace, record
        self._seeds = itertools.count(_FIRST_DROPOUT_SEED)
        self._hooked: set[int] = set()
        for module in list(sys.modules.values()):
            self._hook(module)

        @around(SourceFileLoader, "exec_module")
        def load(original: Function, loader: Any, module: ModuleType) -> None:
            original(loader, module)
            self._hook(module)

    def _hook(self, module: Any) -> None:
        names = vars(module) if type(module) is ModuleType else {}
        if not _MODULES.match(names.get("__name__", "")):
            return
        for name in ("Model", "Dropout", "RandomGenerator"):
            owner = names.get(name)
            is_keras_3 = hasattr(owner, "compute_output_spec")  # It follows in lockstep.
            if owner is None or is_keras_3 or id(owner) in self._hooked:
                continue
            self._hooked.add(id(owner))
            if name == "Model":
                for method in (
                    *_METHODS,
                    *(f"{m}_generator" for m in _METHODS),
                    *_METHODS_ON_BATCH,
                ):
                    around(owner, method)(self._call)
            elif name == "Dropout":
                around(owner, "__init__")(self._seed_dropout)
            else:
                around(owner, "__init__")(_draw_through_ops)
                around(owner, "make_legacy_seed")(_same_seed_in_each_trace)

    def _seed_dropout(self, original: Function, layer: Any, *args: Any, **kwargs: Any) -> None:
        """A graph builds its op with the layer, and eager Keras only once it trains."""
        original(layer, *args, **kwargs)
        if getattr(layer, "seed", 0) is None and not hasattr(layer, "_keras_style"):
            layer.seed = next(self._seeds)
            if hasattr(layer, "_random_generator"):
                generator = layer._random_generator
                generator._recorder_seed = generator._seed = layer.seed

    def _call(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        frame = self._trace.callers.nearest_user(sys._getframe())[0]
        if self.depth or frame is None:
            return original(*args, **kwargs)
        self.is_used = True
        signature = inspect.signature(original)
        # A wrapper may take the keywords of Keras 1, such as `nb_epoch`.
        extra = {word: kwargs.pop(word) for word in kwargs.keys() - signature.parameters.keys()}
        call = signature.bind_partial(*args, **kwargs)
        if original.__name__.startswith("fit"):
            shuffles = call.arguments.get("shuffle", True)
            self._record(frame, self._described({"shuffle": np.bool_(shuffles)}))
            if "shuffle" in call.signature.parameters:  # Each version does it in its own way.
                call.arguments["shuffle"] = False
        self.depth += 1
        try:
            result = original(*call.args, **call.kwargs, **extra)
        finally:
            self.depth -= 1
        for named in _steps_in(original.__name__, result):
            self._record(frame, self._described(named))
        return result

    def _described(self, named: dict[str, Any]) -> list[StepValue]:
        encode = self._trace.encoder.encode
        return [StepValue(name, name, encode(value)) for name, value in named.items()]


def _steps_in(method: str, result: Any) -> Iterator[dict[str, Any]]:
    """A loss or a metric is a float32, whichever type it is handed over in."""
    if method.startswith("fit"):
        history = getattr(result, "history", {})
        for epoch in range(max(map(len, history.values()), default=0)):
            logs = {name: each[epoch] for name, each in history.items() if epoch < len(each)}
            yield {name: np.asarray(value, np.float32) for name, value in logs.items()}
        return
    dtype = None if method.startswith("predict") else np.float32
    yield {f"{method}[{n}]": np.asarray(leaf, dtype) for n, leaf in enumerate(leaves(result))}


def _draw_through_ops(original: Function, generator: Any, *args: Any, **kwargs: Any) -> None:
    """As Keras used to, so that `Randomness` seeds them."""
    original(generator, *args, **kwargs)
    if generator._seed is None:
        generator._rng_type = generator.RNG_LEGACY_STATEFUL


def _same_seed_in_each_trace(original: Function, generator: Any) -> Any:
    return getattr(generator, "_recorder_seed", None) or original(generator)
