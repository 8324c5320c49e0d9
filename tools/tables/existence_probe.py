"""Lists what can be imported and looked up here: `python existence_probe.py OUTPUT.json`.

It runs beside each supported TensorFlow, so it imports nothing of ours.
"""

import importlib
import importlib.util
import json
import os
import pkgutil
import re
import sys
import types
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from importlib.machinery import ExtensionFileLoader
from typing import Any

PACKAGES = ("numpy", "tensorflow", "keras", "tf_keras")
OPAQUE = ""  # It exists, and its attributes are not listed.
BASE = "__base__"  # A class lists only what this one lacks.
# Importing these runs a program or a suite of tests; `v2` holds itself, without end.
_NOT_IMPORTED = re.compile(
    r"_test$|_benchmark$|_main$|\.(__main__|conftest|setup|tests|distutils|f2py|_pyinstaller)$"
    r"|\.(examples|benchmarks?|scripts|testdata|integration_tests?)$|\.tools\.api$"
    r"|(?<!compat)(?<!_api)\.v2$"
)
_NOT_CODE = re.compile(r"\.(include|__pycache__|xla_aot_runtime_src)$")


class Walk:
    """A namespace is a module or a class, under the first name by which it was reached."""

    def __init__(self) -> None:
        self.namespaces: dict[str, dict[str, str]] = {}
        self.imports: dict[str, str] = {}
        self._reached: dict[int, tuple[str, Any]] = {}
        self._queue: deque[tuple[str, Any]] = deque()

    def reach(self, name: str, value: Any) -> str:
        if not _is_listed(value):
            return OPAQUE
        if id(value) not in self._reached:
            while name in self.namespaces:  # An import can hide the attribute of that name.
                name += "'"
            self._reached[id(value)], self.namespaces[name] = (name, value), {}
            self._queue.append((name, value))
        return self._reached[id(value)][0]

    def list_reached(self) -> None:
        while self._queue:
            name, value = self._queue.popleft()
            attributes = set(dir(value))
            if isinstance(value, type) and _is_listed(base := value.__base__):
                self.namespaces[name][BASE] = self.reach(f"{name}.{BASE}", base)
                attributes -= set(dir(base))
            self._add(name, value, attributes)

    def list_again(self) -> None:
        """Adds the submodules that imports have bound, and what only `__getattr__` knows."""
        words = {word for n, found in self.namespaces.items() if n[:5] == "numpy" for word in found}
        for name, value in list(self._reached.values()):
            if isinstance(value, types.ModuleType):
                is_lazy = name.startswith("numpy") and "__getattr__" in vars(value)
                self._add(name, value, [*dir(value), *vars(value), *(words if is_lazy else ())])
        self.list_reached()

    def _add(self, name: str, value: Any, attributes: Iterable[str]) -> None:
        members = self.namespaces[name]
        for attribute in sorted(set(attributes) - members.keys()):
            is_hidden = isinstance(value, type) and attribute.startswith("_")
            if is_hidden or not attribute.isidentifier():
                continue
            try:
                member = _loaded(getattr(value, attribute))
            except Exception:
                continue
            members[attribute] = self.reach(f"{name}.{attribute}", member)

    def import_all(self) -> None:
        pending, modules = deque(PACKAGES), {}
        while pending:
            name = pending.popleft()
            try:
                if name not in sys.modules and (_NOT_IMPORTED.search(name) or _is_native(name)):
                    self.imports[name] = OPAQUE
                    continue
                modules[name] = _loaded(importlib.import_module(name))
            except (Exception, SystemExit) as error:
                if _lacks_another_package(error):
                    self.imports[name] = OPAQUE
                continue
            pending += _submodules(name, modules[name])
        # Some are put there by hand, and have no file.
        modules |= {
            name: module
            for name, module in sys.modules.items()
            if name.rpartition(".")[0] in modules and name not in self.imports
        }
        for name, module in modules.items():
            self.imports[name] = self.reach(name, module)


def _loaded(value: Any) -> Any:
    """The module that a lazy one stands for. Raises if it has none."""
    if not type(value).__name__.endswith("LazyLoader"):
        return value
    dir(value)  # That of Keras chooses its package only now.
    return value._load()


def _is_listed(value: Any) -> bool:
    if isinstance(value, types.ModuleType):
        # `flags` hands its names on to absl.
        home = value.__name__
        return home.partition(".")[0] in PACKAGES and not home.endswith(".platform.flags")
    home = str(getattr(value, "__module__", "")) if isinstance(value, type) else ""
    # A protocol buffer hides the values of its enums from `dir`.
    is_open = hasattr(type(value), "__getattr__") or (home and hasattr(value, "DESCRIPTOR"))
    return home.partition(".")[0] in PACKAGES and not is_open


def _is_native(name: str) -> bool:
    """Loading a library of ops that is loaded already aborts the process."""
    spec = importlib.util.find_spec(name)
    return spec is not None and isinstance(spec.loader, ExtensionFileLoader)


def _lacks_another_package(error: BaseException) -> bool:
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    return missing is not None and missing.partition(".")[0] not in PACKAGES


def _submodules(name: str, module: types.ModuleType) -> Iterator[str]:
    folders = [each for each in getattr(module, "__path__", ()) if os.path.isdir(each)]
    found = {info.name for info in pkgutil.iter_modules(folders)}
    found |= {entry.name for folder in folders for entry in os.scandir(folder) if entry.is_dir()}
    children = (f"{name}.{each}" for each in sorted(found) if each.isidentifier())
    return (child for child in children if not _NOT_CODE.search(child))


def main(output: str) -> None:
    warnings.simplefilter("ignore")
    os.environ.pop("TF_USE_LEGACY_KERAS", None)
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    walk = Walk()
    roots = {name: importlib.import_module(name) for name in PACKAGES}
    for name, module in roots.items():
        walk.reach(name, module)
    walk.list_reached()
    walk.import_all()
    walk.list_reached()
    walk.list_again()
    with open(output, "w", encoding="utf-8") as file:
        json.dump({"namespaces": walk.namespaces, "imports": walk.imports}, file)


if __name__ == "__main__":
    main(sys.argv[1])
