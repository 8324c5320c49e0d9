"""Tells the user's frames from the framework's, and says where an event comes from."""

from __future__ import annotations

import dis
import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from ...recording.events import MAY_SWALLOW, Place

_FRAMEWORKS = {"tensorflow", "tensorflow_core", "keras", "tf_keras", "numpy", "absl", "unittest"}
_FRAMEWORKS |= {"_pytest", "mock", "contextlib", __name__.partition(".")[0]}
CODEMODS_OWN = "_tf1_"  # How its helpers and support modules begin.
MADE_AT = "_recorder_made_at"  # On a layer of Keras, its `Place`.
_OF_LAYERS = ("__call__", "call", "build", "add_weight")
_RECORDER = os.path.dirname(os.path.dirname(__file__))
_OURS = (_RECORDER, os.path.join(os.path.dirname(_RECORDER), "recording"))
# The framework calls an assertion from these because the test handed it over.
_CALLING_FOR_THE_TEST = {"doCleanups", "_callCleanup", "_protected_run", "run"}
# TensorFlow's decorators, and ours.
_WRAPPERS = {"hooked", "new_func", "error_handler", "wrapper", "op_dispatch_handler", "__enter__"}
_POP_TOP, _RETURN_VALUE, _BUILD_SET = (
    dis.opmap[name] for name in ("POP_TOP", "RETURN_VALUE", "BUILD_SET")
)
_CACHE = 0  # Fills the room after an instruction from Python 3.11 on.


def file_of(frame: FrameType) -> str:
    """For AutoGraph's copy of a function, that of the function."""
    file = frame.f_code.co_filename
    is_copy = "ag__" in frame.f_code.co_freevars or "ag__" in frame.f_code.co_names
    return str(frame.f_globals.get("__file__", file)) if is_copy else file


class Callers:
    def __init__(self, root: str, test_file: str) -> None:
        self._root = os.path.join(root, "")
        self._test_file = os.path.join(root, test_file)
        folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
        self._installed = (*folders, *_OURS, "<")
        # By file, the spans of lines around which something could stop a failure.
        self.surroundings: dict[str, list[tuple[int, int, str]]] = {}
        self.seen_running: set[CodeType] = set()  # The user's functions behind each `place`.
        self._is_users: dict[str, bool] = {}
        self._next_opcodes: dict[tuple[CodeType, int], int] = {}
        self._uses_sets: dict[CodeType, bool] = {}

    def is_users_file(self, path: str) -> bool:
        known = self._is_users.get(path)
        if known is None:
            known = not path.startswith(self._installed) and "-packages" + os.sep not in path
            known = self._is_users[path] = known or self._is_in_tree(path)
        return known

    def _is_in_tree(self, path: str) -> bool:
        inside = path[len(self._root) :]
        return path.startswith(self._root) and "-packages" + os.sep not in inside

    def is_support_module(self, path: str) -> bool:
        """One stands for code that was TensorFlow's."""
        return os.path.basename(path).startswith(CODEMODS_OWN)

    def is_test_code(self, path: str) -> bool:
        """Whether a file is a test or made for tests, and not the library under test."""
        return path == self._test_file or (
            self._is_in_tree(path) and "test" in path[len(self._root) :].lower()
        )

    def is_test_or_its_helper(self, frame: FrameType) -> bool:
        """A helper is called by test code, or further down from a call made only for effect."""
        caller: FrameType | None = frame
        depth = 0
        while caller is not None and self.is_users_file(caller.f_code.co_filename):
            if self.is_test_code(caller.f_code.co_filename):
                return depth < 2 or self.discards_result(caller)
            caller, depth = caller.f_back, depth + 1
        return False

    def is_library_at_work(self, frame: FrameType) -> bool:
        """Whether a frame is outside test code, and working out something for it."""
        caller: FrameType | None = frame
        while caller is not None and not self.is_test_code(caller.f_code.co_filename):
            caller = caller.f_back
        return caller is not frame and not (caller and self.discards_result(caller))

    def nearest_user(self, frame: FrameType | None) -> tuple[FrameType | None, str]:
        """The innermost frame of the user's, and the name of the function that it called."""
        called = ""
        while frame is not None and not self.is_users_file(frame.f_code.co_filename):
            called, frame = frame.f_code.co_name, frame.f_back
        return frame, called

    def entry(self, inner: FrameType) -> tuple[FrameType | None, CodeType]:
        """The innermost frame of the user's, and what it called, past any decorator."""
        frame: FrameType | None = inner
        callee = inner.f_code
        while frame is not None and not self.is_users_file(frame.f_code.co_filename):
            code = frame.f_code
            if code.co_name not in _WRAPPERS and "autograph" not in code.co_filename:
                callee = code
            frame = frame.f_back
        return frame, callee

    def user_frames(self, frame: FrameType | None) -> Iterator[FrameType]:
        while frame is not None:
            if self.is_users_file(frame.f_code.co_filename):
                yield frame
            frame = frame.f_back

    def relative(self, path: str) -> str:
        return path[len(self._root) :].replace(os.sep, "/") if path.startswith(self._root) else path

    def asserter(self, *, is_nested: bool) -> FrameType | None:
        """Who called the hook that asks; None if one assertion is only made of another."""
        frame: FrameType | None = sys._getframe(2)
        while frame is not None and ".autograph." in frame.f_globals.get("__name__", ""):
            frame = frame.f_back
        if frame is None or self.is_users_file(frame.f_code.co_filename):
            return frame
        name = frame.f_code.co_name
        module = frame.f_globals.get("__name__", "")
        if not is_nested and name in _CALLING_FOR_THE_TEST:
            return self.nearest_user(frame)[0] or frame
        is_autospec = not is_nested and module.endswith("mock") and name.startswith("assert")
        if module.partition(".")[0] in _FRAMEWORKS and not is_autospec:
            return None
        return self.nearest_user(frame)[0]

    def place(self, frame: FrameType) -> Place:
        """The file and line of a frame, and the lines of the user's calls that led to it."""
        path = self.relative(frame.f_code.co_filename)
        self.seen_running.add(frame.f_code)
        via = []
        unordered = self._may_loop_over_a_set(frame)
        outer = frame.f_back
        while outer is not None and self.is_users_file(outer.f_code.co_filename):
            via.append(outer.f_lineno)
            self.seen_running.add(outer.f_code)
            unordered = unordered or self._may_loop_over_a_set(outer)
            outer = outer.f_back
        return Place(path, frame.f_lineno, via, unordered)

    def place_in_model(self, user: FrameType) -> Place:
        """Where the layer was made that this frame is calling, or else the frame's own line."""
        layers = self._layers_under(user)
        made = next(filter(None, (vars(each).get(MADE_AT) for each in layers)), None)
        return made or self.place_in_source(user)

    def place_in_source(self, user: FrameType) -> Place:
        """For AutoGraph's copy of a function, the line of the function."""
        if file_of(user) == user.f_code.co_filename:
            return Place(self.relative(user.f_code.co_filename), user.f_lineno)
        frame = user.f_back
        while frame is not None and not hasattr(frame.f_locals.get("converted_f"), "ag_source_map"):
            frame = frame.f_back
        origins = frame.f_locals["converted_f"].ag_source_map if frame else {}
        here = (user.f_code.co_filename, user.f_lineno)
        line = next((o.loc.lineno for at, o in origins.items() if tuple(at) == here), 0)
        return Place(self.relative(file_of(user)), line)

    def layer_under(self, user: FrameType) -> str:
        layers = (each for each in self._layers_under(user) if MADE_AT in vars(each))
        return next((str(each.name) for each in layers), "")

    def _layers_under(self, user: FrameType) -> Iterator[Any]:
        """The objects whose methods are running between here and there, from the innermost."""
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame is not user:
            if frame.f_code.co_name in _OF_LAYERS and hasattr(
                frame.f_locals.get("self"), "__dict__"
            ):
                yield frame.f_locals["self"]
            frame = frame.f_back

    def what_surrounds(self, frame: FrameType | None) -> list[str]:
        """Whatever stands between a failure in this frame and the test's result."""
        found = set()
        reaches_runner = threading.current_thread() is threading.main_thread()
        while frame is not None:
            code = frame.f_code
            for first, last, what in self.surroundings.get(code.co_filename, ()):
                if first <= frame.f_lineno <= last:
                    found.add(what)
            reaches_runner = reaches_runner or code.co_name == "_protected_run"  # checkedThread.
            frame = frame.f_back
        return sorted(found if reaches_runner else found | {MAY_SWALLOW})

    def _may_loop_over_a_set(self, frame: FrameType) -> bool:
        code = frame.f_code
        if code not in self._uses_sets:
            self._uses_sets[code] = (
                "set" in code.co_names
                or any(type(frame.f_globals.get(n)) in (set, frozenset) for n in code.co_names)
                or _BUILD_SET in code.co_code[::2]
                or any(isinstance(constant, frozenset) for constant in code.co_consts)
            )
        return self._uses_sets[code]

    def discards_result(self, frame: FrameType) -> bool:
        """Whether the call that a frame is making stands alone as a statement."""
        opcode = self._next_opcode(frame)
        outer = frame.f_back
        if opcode == _RETURN_VALUE and outer and self.is_users_file(outer.f_code.co_filename):
            return not frame.f_code.co_name.startswith("<") and self.discards_result(outer)
        return opcode == _POP_TOP

    def _next_opcode(self, frame: FrameType) -> int:
        key = (frame.f_code, frame.f_lasti)
        if key not in self._next_opcodes:
            following = frame.f_code.co_code[frame.f_lasti + 2 :: 2]
            self._next_opcodes[key] = next((op for op in following if op != _CACHE), _CACHE)
        return self._next_opcodes[key]
