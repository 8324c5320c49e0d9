"""The variables of a model: where each was made, and how to read and to set it."""

from __future__ import annotations

import contextlib
import inspect
import re
import sys
from collections import Counter
from types import FrameType
from typing import Any, Callable

import numpy as np
import tensorflow
from tensorflow.python.eager import context
from tensorflow.python.framework import errors, ops
from tensorflow.python.ops import gen_resource_variable_ops, resource_variable_ops, variables

from ....recording.events import Place
from ....recording.lockstep import Weight
from ...basics.callers import MADE_AT, file_of
from ...basics.hooks import Function, around, on_import
from ...basics.taps import tapped
from ...trace import Trace
from ..variables import read_in_session, run_unwatched

# Each version keeps the state of these in its own way. It shows in what they do over time.
_BOOKKEEPERS = re.compile(r"optimizer|metric|checkpoint|tracking/util|seed_gen|stateful_random")
_PASS_ON = ("Identity", "ReadVariableOp", "Switch", "RefSwitch", "Enter", "RefEnter")
_NO_USE = re.compile(r"Assign|Initialized|Save|Summary|L2Loss|Shape|Merge|PyFunc")
_DEFERRED = "tensorflow.python.eager.polymorphic_function.polymorphic_function"


class Watched:
    def __init__(self, number: int, place: Place, made_at: int) -> None:
        self.number, self.place, self.made_at = number, place, made_at
        self.variable: Any = None
        self.wrapper: Any = None  # That of Keras 3, which knows whether it is trainable.
        self.name = ""
        self.initial: Any = None
        self.held: Any = None  # What it was last seen or set to hold.
        self.clock = 0  # Of that value.
        self.used_at: int | None = None
        self.forget_bias: float | None = None

    @property
    def is_eager(self) -> bool:
        return not getattr(self.variable, "_in_graph_mode", True)


class Weights:
    """`first_value` gives what the one with a number is to start with, or None."""

    def __init__(self, trace: Trace, first_value: Callable[[int], Any]) -> None:
        self.all: list[Watched] = []
        self._trace, self._first_value = trace, first_value
        self._by_id: dict[int, Watched] = {}
        self._names: Counter[str] = Counter()
        self.updates = self._made = self._uses = 0
        self._is_making = False
        kinds = [resource_variable_ops.ResourceVariable]
        kinds += [sys.modules.get("tensorflow.python.ops.ref_variable", variables).RefVariable]
        kinds += [getattr(sys.modules.get(_DEFERRED), "UnliftedInitializerVariable", None)]
        for kind in filter(None, kinds):
            around(kind, "__init__")(self._create)

        on_import(
            "keras.src.layers.layer", lambda keras: around(keras.Layer, "__init__")(self._layer)
        )

        @around(resource_variable_ops, "variable_accessed")
        def use(original: Function, variable: Any) -> None:
            watched = self._by_id.get(id(variable))
            if watched is not None and watched.used_at is None and watched.is_eager:
                self._uses = watched.used_at = self._uses + 1
            original(variable)

    def of(self, variable: Any) -> Watched | None:
        """Keras 3 wraps the variable of TensorFlow."""
        return self._by_id.get(id(getattr(variable, "_value", variable)))

    def _layer(self, original: Function, layer: Any, *args: Any, **kwargs: Any) -> None:
        """A layer is built and run far from the line that says what it is."""
        original(layer, *args, **kwargs)
        user = self._trace.callers.nearest_user(sys._getframe())[0]
        if user is not None:
            vars(layer)[MADE_AT] = self._trace.callers.place_in_source(user)

    def _create(self, original: Function, variable: Any, *args: Any, **kwargs: Any) -> None:
        call = inspect.signature(original).bind(variable, *args, **kwargs)
        user, between = self._makers()
        is_kept_apart = any(_BOOKKEEPERS.search(_end_of(each)) for each in between)
        own = call.arguments.get("initial_value")
        if self._is_making or user is None or own is None or is_kept_apart:
            return original(variable, *args, **kwargs)  # type: ignore[no-any-return]
        watched = Watched(self._made, self._trace.callers.place_in_model(user), self.updates)
        self._made += 1
        call.arguments["initial_value"] = self._initial(watched, own, call.arguments.get("dtype"))
        self._is_making = True
        try:
            original(*call.args, **call.kwargs)
        finally:
            self._is_making = False
        if variable.dtype.is_floating and variable.shape.is_fully_defined():
            self._register(watched, variable, [each.f_locals.get("self") for each in between])
        return None

    def _initial(self, watched: Watched, own: Any, dtype: Any) -> Any:
        """The initializer runs all the same, so that it takes the random numbers that it took."""
        given = self._first_value(watched.number)
        is_deferred = ops.inside_function() and ops.executing_eagerly_outside_functions()

        def note(value: Any) -> None:
            watched.initial = watched.held = value

        def instead(value: Any) -> Any:
            if given is not None:
                # A function then starts its variables as it does with their own values.
                is_awaited = is_deferred and tensorflow.is_tensor(value)
                with tensorflow.control_dependencies([value] * is_awaited):
                    return tensorflow.identity(given) if is_awaited else tensorflow.constant(given)
            # A function gives it its value and trains it in one call.
            return tapped(tensorflow.convert_to_tensor(value, dtype), note)

        if is_deferred and callable(own):
            # Our random numbers cannot be lifted out of a function, and its loops would not wait.
            with contextlib.suppress(TypeError, ValueError), ops.init_scope():
                drawn = tensorflow.convert_to_tensor(own(), dtype)._numpy()
                note(np.array(drawn) if given is None else given)
                return watched.initial  # As a tensor it would be captured, and not be lifted.
        if given is None and not is_deferred:
            return own
        if given is not None and is_deferred:
            note(given)
        return (lambda: instead(own())) if callable(own) else instead(own)

    def _register(self, watched: Watched, variable: Any, makers: list[Any]) -> None:
        watched.variable = variable
        owners = [getattr(each, "__dict__", {}) for each in makers]
        watched.forget_bias = next(
            (float(o["_forget_bias"]) for o in owners if "_forget_bias" in o), None
        )
        wrappers = (
            each for each, own in zip(makers, owners) if {"_path", "_aggregation"} <= own.keys()
        )
        watched.wrapper = next(wrappers, None)
        name = getattr(watched.wrapper, "path", str(variable.name).partition(":")[0])
        watched.name = name + f"_{self._names[name]}" * bool(self._names[name])
        self._names[name] += 1
        self.all.append(watched)
        self._by_id[id(variable)] = watched
        if watched.is_eager and context.executing_eagerly():
            watched.initial = watched.held = _value(watched)

    def _makers(self) -> tuple[FrameType | None, list[FrameType]]:
        """The user's frame, and those between it and here."""
        frame: FrameType | None = sys._getframe(2)
        between, callers = [], self._trace.callers
        while frame is not None:
            path = file_of(frame)
            if callers.is_users_file(path) and not callers.is_support_module(path):
                break
            between.append(frame)
            frame = frame.f_back
        return frame, between

    def read(self, sess: Any) -> dict[Watched, Any]:
        """Those that have a value, in a session or, without one, eagerly."""
        if sess is None:
            values = {each: _value(each) for each in self.all if each.is_eager}
            return {each: value for each, value in values.items() if value is not None}
        own = [each for each in self.all if not each.is_eager and each.variable.graph is sess.graph]
        return read_in_session(sess, {each: each.variable._as_graph_element() for each in own})

    def set(self, sess: Any, values: dict[Watched, Any]) -> None:
        """In a session through their initializers, since the graph may take no more ops."""
        for each, value in values.items():
            each.held = value
            if sess is None:
                gen_resource_variable_ops.assign_variable_op(each.variable.handle, value)
            else:
                initializer = each.variable.initializer
                sess.graph._unfeedable_tensors.discard(initializer.inputs[1])
                run_unwatched(sess, initializer, {initializer.inputs[1].name: value})

    def described(self, watched: Watched) -> Weight:
        variable = watched.variable
        return Weight(
            watched.place,
            watched.name,
            watched.number,
            variable.dtype.base_dtype.name,
            variable.shape.as_list(),
            bool(getattr(watched.wrapper, "trainable", variable.trainable)),
            self._trace.encoder.encode(watched.initial),
            watched.used_at if watched.is_eager else self._use_in_graph(variable),
            watched.forget_bias,
            watched.made_at,
        )

    def _use_in_graph(self, variable: Any) -> int | None:
        """Each graph counts its ops anew."""
        graphs = list(dict.fromkeys(each.variable.graph for each in self.all if not each.is_eager))
        earlier = sum(graph.version for graph in graphs[: graphs.index(variable.graph)])
        first = _first_use(variable)
        return None if first is None else earlier + first


def _value(watched: Watched) -> Any:
    variable = watched.variable
    with contextlib.suppress(errors.OpError), context.eager_mode():
        read = gen_resource_variable_ops.read_variable_op(variable.handle, variable.dtype)
        if read.shape == variable.shape:  # One that has no value yet may read as empty.
            return np.array(read._numpy())
    return None


def _end_of(frame: FrameType) -> str:
    return "/".join(re.split(r"[/\\]", frame.f_code.co_filename)[-2:])


def _first_use(variable: Any) -> int | None:
    uses, waiting = [], list(variable.op.outputs)
    while waiting:
        for op in waiting.pop().consumers():
            if op.type in _PASS_ON:
                waiting += op.outputs
            elif not _NO_USE.search(op.type):
                uses.append(op._id)
    return min(uses, default=None)
