"""Lists the API of the TensorFlow in this interpreter: `python probe.py OUTPUT.json`.

With `keras FOLDER` or `tf_keras` after that, it lists only that package. FOLDER is searched first.
This runs under TensorFlow 1.15 too, so it keeps to Python 3.7 and imports nothing of ours.
"""

from __future__ import annotations

import enum
import importlib
import inspect
import json
import os
import re
import sys
import types
import warnings
from collections.abc import Iterator
from typing import Any

# Importing these runs a program, or needs packages that TensorFlow does not install.
_NOT_LIBRARY = re.compile(
    r"(?<!testing\.python\.framework\.util)_test$"
    r"|\.(examples|benchmarks?|scripts|testdata|integration_tests?|__main__)(\.|$)"
    r"|\.tools\.api\.|\.debug\.cli\.|_benchmark$|_main$|\.libs?_?tensorflow|\.lib_"
)
_PRIVATE_ROOTS = ("tensorflow.python", "tensorflow.core")
_NOT_API = {"absolute_import", "division", "print_function", "annotations", "unicode_literals"}
_NOT_PUBLIC = {"python", "core", "compiler", "tools", "contrib", "examples", "pywrap_tensorflow"}


class ApiProbe:
    """Gathers `names` (dotted name to object number) and `objects` (what each number is)."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}
        self.objects: list[dict[str, Any]] = []
        self.modules: list[str] = []
        # The objects are held so that no address is used twice.
        self._seen: dict[int, tuple[int, Any]] = {}

    def add(self, name: str, value: Any) -> None:
        # One function is exported with and without its dispatch and deprecation wrappers.
        key = id(inspect.unwrap(value) if inspect.isfunction(value) else value)
        if key not in self._seen:
            self._seen[key] = len(self.objects), value
            self.objects.append(_describe(value))
        self.names[name] = self._seen[key][0]

    def add_namespace(self, name: str, module: Any, depth: int = 6) -> None:
        """Add an API that is reached through attributes."""
        self.add(name, module)
        for attribute, value in _members(module):
            path = name + "." + attribute
            if attribute.startswith("_") and not attribute.endswith("__"):
                continue
            if name in ("tensorflow", "tensorflow.compat.v1") and attribute in _NOT_PUBLIC:
                continue
            if re.search(r"\.compat\.v[12]$|\.(src|api)$|\.dtensor\.python$", path):
                continue
            self.add(path, value)
            if depth and isinstance(value, types.ModuleType) and _is_api_module(path, value):
                self.add_namespace(path, value, depth - 1)

    def add_package(self, root: str) -> None:
        """Add every module that can be imported from under `root`, with all its names."""
        for name in _module_names(root):
            try:
                module = importlib.import_module(name)
            except (Exception, SystemExit):
                continue
            self.modules.append(name)
            self.add(name, module)
            for attribute, value in _members(module):
                self.add(name + "." + attribute, value)


def _is_api_module(path: str, module: types.ModuleType) -> bool:
    """Whether `module` belongs to the API, unlike a module that it happens to import."""
    home = module.__name__
    if path.endswith((".flags", ".contrib.framework.nest", ".flags.tf_decorator")):
        return path.endswith(("flags", "nest"))
    if ".contrib." in path:
        return ".contrib." in home and not path.endswith(".python") and path.count(".") < 5
    if home.startswith(("tensorflow.python.", "tensorflow_core.python.")):
        return ".api." in home
    return home.startswith(("tensorflow", "tf_keras", "keras", "tensorboard", "tf_slim"))


def _members(module: Any) -> Iterator[tuple[str, Any]]:
    try:
        attributes = sorted(dir(module))
    except Exception:
        return
    for attribute in attributes:
        if attribute in _NOT_API or (attribute.startswith("__") and not _is_version(attribute)):
            continue
        try:
            yield attribute, getattr(module, attribute)
        except Exception:
            continue


def _is_version(attribute: str) -> bool:
    return attribute.endswith(("version__", "_flag__", "_build__"))


def _module_names(root: str) -> Iterator[str]:
    for folder in list(importlib.import_module(root).__path__)[:1]:
        for parent, folders, files in os.walk(folder):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            package = root + parent[len(folder) :].replace(os.sep, ".")
            for file in sorted(files):
                stem, extension = os.path.splitext(file)
                name = package if stem == "__init__" else package + "." + stem
                if extension == ".py" and not _NOT_LIBRARY.search(name):
                    yield name


def _describe(value: Any) -> dict[str, Any]:
    if isinstance(value, types.ModuleType):
        return {"kind": "module", "home": _tidy(value.__name__)}
    if not (inspect.isclass(value) or inspect.isroutine(value) or hasattr(value, "__wrapped__")):
        return {"kind": "value", "value": _literal(value)}
    facts: dict[str, Any] = {
        "kind": "class" if inspect.isclass(value) else "function",
        "home": _tidy(str(getattr(value, "__module__", ""))),
        "name": str(getattr(value, "__name__", "")),
        "signature": _signature(value),
    }
    if inspect.isclass(value):
        facts["members"] = _class_members(value)
    keywords = _keras_1_keywords(value)
    if keywords:
        facts["keywords"] = keywords
    return facts


def _keras_1_keywords(value: Any) -> dict[str, str]:
    """Standalone Keras wraps a function that still takes them, with a list of their new names."""
    wrapper = value.__init__ if inspect.isclass(value) else value
    if not (inspect.isfunction(wrapper) and hasattr(wrapper, "_original_function")):
        return {}
    return dict(inspect.getclosurevars(wrapper).nonlocals["conversions"])


def _class_members(cls: type) -> dict[str, str]:
    members = {}
    for name, value in _members(cls):
        if not name.startswith("_"):
            is_method = inspect.isroutine(value) and not inspect.isdatadescriptor(value)
            members[name] = _signature(value) if is_method else ""
    return members


def _tidy(module_name: str) -> str:
    return module_name.replace("tensorflow_core.", "tensorflow.")


def _signature(function: Any) -> str:
    """The parameters as `(a, b=1, *rest, c=?, **more)`; `?` is a default with no literal."""
    receivers = ["self"]
    if inspect.isclass(function):
        receivers += ["cls", "_cls"]
        # TensorFlow 2 builds variables in a method whose parameters differ from `__init__`.
        method = "_variable_call" if "_variable_call" in vars(function) else "__init__"
        maker = getattr(function, method)
        function = function.__new__ if maker is object.__init__ else maker
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return "(*args, **kwargs)"
    if parameters and parameters[0].name in receivers:
        del parameters[0]
    parts: list[str] = []
    for parameter in parameters:
        if parameter.kind == parameter.KEYWORD_ONLY and not any(p[0] == "*" for p in parts):
            parts.append("*")
        if parameter.kind == parameter.VAR_POSITIONAL:
            parts.append("*" + parameter.name)
        elif parameter.kind == parameter.VAR_KEYWORD:
            parts.append("**" + parameter.name)
        elif parameter.default is parameter.empty:
            parts.append(parameter.name)
        else:
            parts.append(parameter.name + "=" + _literal(parameter.default))
    return "(" + ", ".join(parts) + ")"


def _literal(value: Any) -> str:
    if isinstance(value, enum.Enum):
        return value.name
    if type(value).__name__ == "DType":
        return "tf." + str(value.name)
    if value is None or type(value) in (bool, int, float, str):
        text = repr(value)
        return text if len(text) < 60 and ", " not in text else "?"
    if type(value) in (tuple, list) and all(type(item) in (int, float) for item in value):
        return "(" + "".join(repr(item) + "," for item in value) + ")"
    return "?"


def main(output: str, package: str = "", *folders: str) -> None:
    warnings.simplefilter("ignore")
    os.environ.update(TF_USE_LEGACY_KERAS="1", TF_CPP_MIN_LOG_LEVEL="3")
    import tensorflow as tf

    tf.compat.v1.logging.set_verbosity(tf.compat.v1.logging.FATAL)
    probe = ApiProbe()
    versions = {"tensorflow": tf.__version__}
    if package:
        sys.path[:0] = folders
        probe.add_package(package)
    else:
        _add_tensorflow(probe, tf, versions)
    with open(output, "w", encoding="utf-8") as file:
        json.dump(
            {
                "versions": versions,
                "names": probe.names,
                "objects": probe.objects,
                "modules": probe.modules,
            },
            file,
        )


def _add_tensorflow(probe: ApiProbe, tf: Any, versions: dict[str, str]) -> None:
    probe.add_namespace("tensorflow", tf)
    probe.add_namespace("tensorflow.compat.v1", tf.compat.v1)
    if tf.__version__.startswith("1."):
        probe.add_namespace("tensorflow.compat.v2", tf.compat.v2)
        probe.add_namespace("tensorflow.contrib", importlib.import_module("tensorflow.contrib"))
        probe.add_package("tensorflow.contrib")
    else:
        for package in ("tf_keras", "tf_slim", "tensorflow_probability"):
            versions[package] = _version(package)
        probability = importlib.import_module("tensorflow_probability")
        for name in ("distributions", "bijectors", "math", "monte_carlo", "stats"):
            probe.add_namespace("tensorflow_probability." + name, getattr(probability, name), 0)
        probe.add_namespace("tf_keras", importlib.import_module("tf_keras"))
        probe.add_package("tf_keras.src")
        probe.add_package("tf_slim")
    for root in _PRIVATE_ROOTS:
        probe.add_package(root)


def _version(package: str) -> str:
    return str(importlib.import_module("importlib.metadata").version(package))


if __name__ == "__main__":
    main(*sys.argv[1:])
