"""Notes which files a run depends on, so that its recording is never reused after one changes."""

from __future__ import annotations

import builtins
import contextlib
import ctypes
import functools
import glob
import importlib
import io
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import machinery
from typing import Any

from tensorflow.python.framework import dtypes
from tensorflow.python.lib.io import file_io

from ...recording.records import Inputs
from ..basics.hooks import Function, around
from ..trace import Trace
from .eager_strings import strings_in, watch_eager_strings
from .packages import attributes, imported_by, version_of

MAX_PATH = 1024
_VOLATILE = ("/proc/", "/sys/", "/dev/")
_FILE_IO_READERS = ["file_exists_v2", "list_directory_v2", "get_matching_files_v2", "copy_v2"]
_FILE_IO_READERS += ["is_directory_v2", "stat_v2"]
# Native code that opens the file which its first argument names.
_NATIVE_READERS = (
    ("h5py.h5f", "open"),
    ("sqlite3", "connect"),
    ("pandas._libs.parsers", "TextReader"),
    ("tensorflow.python.client.pywrap_tf_session", "TF_LoadLibrary"),
    ("tensorflow_core.python.pywrap_tensorflow", "PyRecordReader_New"),
    ("tensorflow_core.python.pywrap_tensorflow", "TF_LoadLibrary"),
)
_NATIVE_READER_CLASSES = (
    ("tensorflow.python.lib.io._pywrap_record_io", "RecordIterator"),
    ("tensorflow.python.training.py_checkpoint_reader", "CheckpointReader"),
    ("tensorflow_core.python.pywrap_tensorflow", "CheckpointReader"),
)
# Packages whose native code reads no file, or none that is not noted here.
_UNDERSTOOD = {"tensorflow", "tensorflow_core", "keras", "tf_keras", "google", "numpy", "scipy"}
_UNDERSTOOD |= {"h5py", "ml_dtypes", "wrapt"}
# So it is with these, but they may hand a path to another package, as pandas does to pyarrow.
_HARMLESS_ALONE = {"pandas", "yaml", "regex", "charset_normalizer", "tree"}
_is_file = os.path.isfile  # Before it is watched.
_NATIVE_SUFFIXES = tuple(machinery.EXTENSION_SUFFIXES)
_STANDARD_LIBRARY = (sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "DLLs"))

for _name in ("h5py", "sqlite3"):  # Now, so that they can be watched.
    with contextlib.suppress(ImportError):
        importlib.import_module(_name)


class FilesRead:
    def __init__(self, trace: Trace, scratch: str) -> None:
        self._trace = trace
        self._ours = os.path.dirname(scratch)
        self._root = os.getcwd()
        self._paths: set[str] = set()
        self._mentioned: set[str] = set()
        self._loaded: set[str] = set()
        self._searched_before = set(sys.path_importer_cache)
        self._traceable = watch_eager_strings(self._mention)
        for module in (builtins, io):
            around(module, "open")(self._open)
        around(os, "open")(self._open_descriptor)
        around(io, "open_code")(self._mention_first)
        around(file_io.FileIO, "__init__")(self._open_gfile)
        for name in ("listdir", "scandir"):
            around(os, name)(self._look)
        for name in ("exists", "isfile", "isdir"):
            around(os.path, name)(self._look)
        for name in _FILE_IO_READERS:
            around(file_io, name)(self._mention_first)
        for owner, name in _NATIVE_READERS:
            around(sys.modules.get(owner), name)(self._mention_first)
        for owner, name in _NATIVE_READER_CLASSES:
            reader = getattr(sys.modules.get(owner), name, None)
            if reader is not None:
                around(reader, "__init__")(self._construct_reader)
        # A module that fails, or that is loaded by its path, leaves no trace in `sys.modules`.
        for name in ("exec_module", "get_code"):
            around(machinery.SourceFileLoader, name)(self._load_source)
        around(machinery.ExtensionFileLoader, "create_module")(self._load_native)
        around(machinery.ExtensionFileLoader, "exec_module")(self._watch_late_readers)
        around(ctypes.CDLL, "__init__")(self._leave_our_sight)
        around(subprocess.Popen, "__init__")(self._leave_our_sight)
        for name in ("system", "fork", "posix_spawn"):
            around(os, name)(self._leave_our_sight)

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

    def _open_descriptor(self, original: Function, path: Any, flags: int, *a: Any, **k: Any) -> Any:
        if not flags & (os.O_WRONLY | os.O_CREAT) and self._called_by_user():
            self._note(path)
        return original(path, flags, *a, **k)

    def _load_source(self, original: Function, loader: Any, *args: Any) -> Any:
        self._loaded.add(os.path.abspath(loader.path))
        return original(loader, *args)

    def _load_native(self, original: Function, loader: Any, *args: Any) -> Any:
        self._note(loader.path)
        if _may_read_unseen(loader.name, loader.path) and self._is_loaded_for_user():
            self._traceable = False
        return original(loader, *args)

    def _watch_late_readers(self, original: Function, loader: Any, module: Any) -> None:
        original(loader, module)
        for owner, name in _NATIVE_READERS:
            if owner == loader.name:
                around(module, name)(self._mention_first)

    def _is_loaded_for_user(self) -> bool:
        """Whether the user's code set off an import, other than through a package that we know."""
        frame: Any = sys._getframe()
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] not in _UNDERSTOOD:
            if self._trace.callers.is_users_file(frame.f_code.co_filename):
                return True
            frame = frame.f_back
        return False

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

    def _construct_reader(self, original: Function, reader: Any, *args: Any, **kw: Any) -> Any:
        self._mention(args[:1])
        return original(reader, *args, **kw)

    def _leave_our_sight(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        if self._called_by_user():
            self._traceable = False
        return original(*args, **kwargs)

    def _mention(self, texts: Iterable[Any]) -> None:
        """Kernels open files out of our sight, so any string that could be a path counts."""
        for text in texts:
            if _is_short(text) and _may_matter(os.fspath(text)):
                self._mentioned.add(os.path.abspath(os.fsdecode(text)))

    def note_op(self, op: Any) -> None:
        if op.type == "Const" and op.outputs[0].dtype == dtypes.string:
            self._mention(op.get_attr("value").string_val)

    def note_feeds(self, arrays: Iterable[Any]) -> None:
        self._mention(strings_in(arrays))

    def summary(self) -> Inputs:
        files = {
            name: attributes(each).get("__file__") for name, each in sys.modules.copy().items()
        }
        modules = {name: path for name, path in files.items() if isinstance(path, str)}
        is_users = self._trace.callers.is_users_file
        imported = imported_by(filter(is_users, self._loaded))
        complete = self._traceable and not any(
            name.partition(".")[0] in imported and _may_read_unseen(name, path)
            for name, path in modules.items()
        )
        paths = self._paths | self._mentioned | self._loaded | {sys.executable}
        paths.update(map(os.path.abspath, modules.values()))
        searched = {*sys.path, *(sys.path_importer_cache.keys() - self._searched_before)}
        paths.update(os.path.join(os.path.abspath(folder), "") for folder in searched)
        for mentioned in list(self._mentioned):  # It may be a pattern, or a checkpoint's prefix.
            paths.update(glob.glob(mentioned + "*"))
        root = os.path.join(self._root, "")
        packages = {
            name: version_of(name)
            for name in imported & modules.keys()
            if not _is_standard(modules[name])
            and not (modules[name].startswith(root) and is_users(modules[name]))
        }
        sources = {os.path.realpath(path) for path in self._loaded if is_users(path)}
        lasting = sorted(p for p in paths if not p.startswith((self._ours, *_VOLATILE)))
        outside = sorted(p for p in sources if not p.startswith(root))
        return Inputs(lasting, complete, outside, packages)


def _is_short(text: Any) -> bool:
    is_text = isinstance(text, (str, bytes))
    return 1 < len(text) < MAX_PATH if is_text else isinstance(text, os.PathLike)


@functools.lru_cache(4096)  # Each eager op comes with the names of its attributes.
def _may_matter(text: str | bytes) -> bool:
    path = os.fsdecode(text)
    is_outside = os.path.isabs(path) or ".." in path.split(os.sep)
    return "\0" not in path and (is_outside or path.endswith(".py") or _is_file(path))


def _is_standard(path: str) -> bool:
    return path.startswith(_STANDARD_LIBRARY) and "-packages" + os.sep not in path


def _may_read_unseen(module: str, path: str) -> bool:
    package = module.partition(".")[0]
    is_foreign = package not in _UNDERSTOOD and package not in _HARMLESS_ALONE
    return is_foreign and path.endswith(_NATIVE_SUFFIXES) and not _is_standard(path)
