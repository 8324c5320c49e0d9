"""Notes which files a run depends on, so that its recording is never reused after one changes."""

from __future__ import annotations

import builtins
import contextlib
import glob
import io
import os
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.lib.io import file_io

from .hooks import Function, around
from .trace import Trace

MAX_PATH = 1024
_VOLATILE = ("/proc/", "/sys/", "/dev/")
_FILE_IO_READERS = ("file_exists_v2", "list_directory_v2", "get_matching_files_v2", "copy_v2")


class Inputs:
    def __init__(self, trace: Trace, scratch: str) -> None:
        self._trace = trace
        self._ours = os.path.dirname(scratch)
        self._paths: set[str] = set()
        self._mentioned: set[str] = set()
        self._traceable = True
        for module in (builtins, io):
            around(module, "open")(self._open)
        around(file_io.FileIO, "__init__")(self._open_gfile)
        for name in ("listdir", "scandir"):
            around(os, name)(self._look)
        for name in ("exists", "isfile", "isdir"):
            around(os.path, name)(self._look)
        for name in _FILE_IO_READERS:
            around(file_io, name)(self._mention_first)
        around(subprocess.Popen, "__init__")(self._start_process)
        around(os, "system")(self._start_process)

    def _note(self, path: Any) -> None:
        if isinstance(path, (str, bytes, os.PathLike)):
            self._paths.add(os.path.abspath(os.fsdecode(path)))

    def _called_by_user(self) -> bool:
        """Whether the user's code is behind a call, and not an import that it set off."""
        frame: Any = sys._getframe(3)
        while frame is not None and not frame.f_code.co_filename.startswith("<frozen importlib"):
            if self._trace.callers.is_users_file(frame.f_code.co_filename):
                return True
            frame = frame.f_back
        return False

    def _open(self, original: Function, file: Any, mode: str = "r", *args: Any, **kw: Any) -> Any:
        if "r" in mode or "+" in mode:
            self._note(file)
        return original(file, mode, *args, **kw)

    def _open_gfile(self, original: Function, *args: Any, **kwargs: Any) -> None:
        original(*args, **kwargs)
        if "r" in args[0].mode:
            self._note(args[0].name)

    def _look(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        if args and self._called_by_user():
            self._note(args[0])
        return original(*args, **kwargs)

    def _mention_first(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        self._mention(args[:1])
        return original(*args, **kwargs)

    def _start_process(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        if self._called_by_user():
            self._traceable = False
        return original(*args, **kwargs)

    def _mention(self, texts: Iterable[Any]) -> None:
        """Kernels open files out of our sight, so any string that could be a path counts."""
        for text in texts:
            if isinstance(text, (str, bytes)) and 1 < len(text) < MAX_PATH:
                path = os.fsdecode(text)
                if (os.path.isabs(path) or path.startswith("..")) and "\0" not in path:
                    self._mentioned.add(os.path.abspath(path))

    def note_op(self, op: Any) -> None:
        if op.type == "Const" and op.outputs[0].dtype == dtypes.string:
            self._mention(op.get_attr("value").string_val)

    def note_feeds(self, arrays: Iterable[Any]) -> None:
        for array in arrays:
            if array.dtype.kind in "OSU":
                self._mention(array.ravel().tolist())

    def summary(self) -> dict[str, Any]:
        return {"paths": self.paths()}

    def paths(self) -> list[str] | None:
        """Files and folders, present or not. None if the run may have read others.

        A folder that ends in a separator matters only for what can be imported from it.
        """
        if not self._traceable or self._trace.read_eagerly:
            return None
        paths = self._paths | self._mentioned | {sys.executable}
        paths.update(os.path.join(os.path.abspath(folder), "") for folder in sys.path)
        for mentioned in self._mentioned:  # It may be a pattern, or a checkpoint's prefix.
            paths.update(glob.glob(mentioned + "*"))
        for module in list(sys.modules.values()):
            with contextlib.suppress(AttributeError, KeyError, TypeError):
                # Not `getattr`, which would make a lazy module load.
                paths.add(os.path.abspath(object.__getattribute__(module, "__dict__")["__file__"]))
        return sorted(path for path in paths if not path.startswith((self._ours, *_VOLATILE)))
