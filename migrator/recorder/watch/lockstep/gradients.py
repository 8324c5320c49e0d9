"""Notes each gradient as an optimizer is about to apply it, after any clipping."""

from __future__ import annotations

import functools
import sys
from typing import Any

from tensorflow.python.training import optimizer

from ....recording.events import Place
from ...basics.hooks import Function, around, on_import
from ...basics.taps import tapped
from ...trace import Trace
from .weights import Watched, Weights


class Gradients:
    def __init__(self, trace: Trace, weights: Weights) -> None:
        self.latest: dict[Watched, Any] = {}
        self.optimizers: dict[Watched, Place] = {}  # Where the one that trains each was made.
        self._trace, self._weights = trace, weights
        around(optimizer.Optimizer, "__init__")(self._made)
        around(optimizer.Optimizer, "apply_gradients")(self._apply)
        on_import("keras.src.backend.tensorflow.optimizer", self._watch_keras)

    def _watch_keras(self, module: Any) -> None:
        around(module.TFOptimizer, "__init__")(self._made)

        @around(module.TFOptimizer, "_backend_update_step")
        def step(original: Function, owner: Any, gradients: Any, weights: Any, *args: Any) -> Any:
            noted = [self._noted(owner, *pair) for pair in zip(gradients, weights)]
            return original(owner, noted, weights, *args)

    def _made(self, original: Function, owner: Any, *args: Any, **kwargs: Any) -> None:
        original(owner, *args, **kwargs)
        user = self._trace.callers.nearest_user(sys._getframe())[0]
        vars(owner)["_recorder_place"] = user and self._trace.callers.place(user)

    def _apply(self, original: Function, owner: Any, grads_and_vars: Any, *a: Any, **k: Any) -> Any:
        noted = [(self._noted(owner, *pair), pair[1]) for pair in grads_and_vars]
        return original(owner, noted, *a, **k)

    def _noted(self, owner: Any, gradient: Any, variable: Any) -> Any:
        watched = self._weights.of(variable)
        if gradient is None or watched is None:
            return gradient
        if vars(owner).get("_recorder_place"):
            self.optimizers[watched] = owner._recorder_place
        if getattr(gradient, "dense_shape", True) is None:
            return gradient
        return tapped(gradient, functools.partial(self.latest.__setitem__, watched))
