import os
import re


def _tf1_lib_flags_first(pattern):
    """Flags such as (?i) counted for the whole pattern wherever they stood, and must now lead."""
    if not isinstance(pattern, str):
        return pattern
    found = []

    def without_flags(match):
        found.append(match[1] or "")
        return "" if match[1] else match[0]

    rest = re.sub(r"(?s)\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?([aiLmsux]+)\)", without_flags, pattern)
    return f"(?{''.join(sorted(set(''.join(found))))}){rest}" if any(found) else pattern


def _tf1_lib_resource_filename(module, name):
    """The path of a file that lies beside a module, or in a package."""
    import importlib

    return os.path.join(os.path.dirname(importlib.import_module(module).__file__), *name.split("/"))  # type: ignore[arg-type, type-var]


def _tf1_lib_resource_string(module, name):
    with open(_tf1_lib_resource_filename(module, name), "rb") as file:
        return file.read()


def _tf1_lib_require(*requirements):
    """The installed distributions. Raises if one is missing or has another version."""
    from importlib import metadata

    from packaging.requirements import Requirement

    wanted = [Requirement(each) for each in requirements]
    found = [metadata.distribution(each.name) for each in wanted]
    for each, installed in zip(wanted, found):
        if not each.specifier.contains(installed.version, prereleases=True):
            raise RuntimeError(f"{each} is required, and {installed.version} is installed")
    return found


def _tf1_lib_h5_file(name, **options):
    """Without a mode, h5py 2 made a file that was not there, and wrote where it could."""
    import h5py

    is_read_only = os.path.exists(name) and not os.access(name, os.W_OK)
    try:
        return h5py.File(name, "r" if is_read_only else "a", **options)
    except OSError:  # It is open for reading already.
        return h5py.File(name, "r", **options)


def _tf1_lib_dense(matrix):
    """`matrix.A`, which the sparse matrices of SciPy have lost."""
    return matrix.A if hasattr(matrix, "A") else matrix.toarray()


def _tf1_lib_index(index):
    """A list that holds a slice, a new axis or a sequence had one entry for each axis."""
    is_short_list = isinstance(index, list) and len(index) < 32
    kinds = slice, list, tuple, type(None), type(...)
    if is_short_list and any(isinstance(x, kinds) or getattr(x, "ndim", 0) for x in index):
        return tuple(index)
    return index


def _tf1_lib_load_with_hooks(module):
    """Loads a library that takes its base class of hooks from `tf.estimator`, which is gone."""
    import importlib
    import types

    import tensorflow as tf

    is_gone = not hasattr(tf, "estimator")
    if is_gone:
        tf.estimator = types.SimpleNamespace(SessionRunHook=tf.compat.v1.train.SessionRunHook)
    try:
        importlib.import_module(module)
    finally:
        if is_gone:
            del tf.estimator
