"""Records the devices that a test asks for, whether or not this machine has them."""

from __future__ import annotations

import ast
import contextlib
import re
import sys
from collections import Counter
from collections.abc import Iterator
from types import FrameType
from typing import Any

from tensorflow.python.eager import context
from tensorflow.python.framework import ops, test_util
from tensorflow.python.framework.device import DeviceSpec

from ...recording.events import DeviceScope, GpuRequest, Place
from ..basics.callers import file_of
from ..basics.hooks import Function, around
from ..operands.origins import called_name
from ..trace import Trace

SCOPES = ("device", "device_v2", "use_gpu", "force_gpu", "force_cpu")
_LOOKS_FOR_A_CARD = re.compile(r"(?i)gpu_?available|gpu_device|cuda|list_\w+_devices")


class DeviceScopes:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._entered: Counter[tuple[Any, ...]] = Counter()

        def device(original: Function, owner: Any, *args: Any, **kwargs: Any) -> Any:
            frame, callee = trace.callers.entry(sys._getframe())
            if frame is not None and callee.co_name in SCOPES:
                self._note(frame, "device scope", [*args, *kwargs.values(), None][0])
            return original(owner, *args, **kwargs)

        around(ops.Graph, "device")(device)
        around(context.Context, "device")(device)

        @around(test_util.TensorFlowTestCase, "_constrain_devices_and_set_default")
        def constrain(original: Function, case: Any, sess: Any, use: bool, force: bool) -> Any:
            frame = trace.callers.nearest_user(sys._getframe())[0]
            if frame is not None:
                self._note(frame, "force_gpu", "/device:GPU:0" if force else None)
            return original(case, sess, use, force)

    def _note(self, frame: FrameType, what: str, device: Any) -> None:
        place = self._trace.callers.place(frame)
        if device:
            in_test = self._trace.callers.is_test_code(file_of(frame))
            self._entered[place.path, place.line, what, _described(device), in_test] += 1

    def start_test(self) -> None:
        self._entered.clear()
        self._trace.callers.seen_running.clear()

    def end_test(self) -> None:
        for (path, line, what, parts, in_test), count in list(self._entered.items()):
            self._trace.add(DeviceScope(Place(path, line), what, dict(parts), in_test, count))
        calls = list(self._calls_in_what_ran())
        looks = any(_LOOKS_FOR_A_CARD.search(called_name(call)) for _, call in calls)
        for path, call in calls:
            if _may_choose_a_gpu(call):
                is_sure = _chooses_a_gpu(call, looks)
                self._trace.add(GpuRequest(Place(path, call.lineno), called_name(call), is_sure))

    def _calls_in_what_ran(self) -> Iterator[tuple[str, ast.Call]]:
        """Without a card, the branch that asks for one does not run, and can only be read."""
        callers = self._trace.callers
        for file, line in sorted({(c.co_filename, c.co_firstlineno) for c in callers.seen_running}):
            origins = self._trace.terms.origins.get(file)
            for call in origins.calls_in_function_at(line) if origins else ():
                yield callers.relative(file), call


def _described(device: Any) -> tuple[tuple[str, Any], ...]:
    """The parts of a device's name. A function that chooses devices has none."""
    with contextlib.suppress(ValueError):  # The scope itself says what is wrong with a name.
        spec = DeviceSpec.from_string(device) if isinstance(device, str) else device
        names = ("job", "replica", "task", "device_type", "device_index")
        return tuple((n, getattr(spec, n)) for n in names if getattr(spec, n, None) is not None)
    return ()


def _choice(call: ast.Call) -> ast.AST | None:
    """The part of a call that says which device it is to be."""
    name = called_name(call)
    if name.endswith("session"):
        return next((each.value for each in call.keywords if each.arg == "force_gpu"), None)
    if name == "device":
        return [*call.args, *call.keywords, None][0]
    is_helper = name.startswith("_tf1_") and ("device" in name or "gpu" in name)
    return call if is_helper or name in ("use_gpu", "force_gpu") else None


def _names_a_gpu(choice: ast.AST) -> bool:
    return "gpu" in ast.dump(choice).lower() or getattr(choice, "value", None) is True


def _may_choose_a_gpu(call: ast.Call) -> bool:
    choice = _choice(call)
    is_literal = type(choice).__name__ in ("Constant", "NameConstant", "Str")
    return choice is not None and (not is_literal or _names_a_gpu(choice))


def _chooses_a_gpu(call: ast.Call, looks_for_a_card: bool) -> bool:
    """A `force_gpu` that is only handed on may well be False on every machine."""
    choice: Any = _choice(call)
    if called_name(call).endswith("session"):
        return looks_for_a_card or getattr(choice, "value", None) is True
    return _names_a_gpu(choice)
