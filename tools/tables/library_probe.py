"""Lists a library's public names: `python library_probe.py OUTPUT.json LIBRARY [FOLDER]`.

FOLDER is searched for the library first. This runs on Python 3.7 too.
"""

from __future__ import annotations

import importlib
import inspect
import json
import pkgutil
import re
import sys
import types
import warnings
from typing import Any

_NAMESPACES = {
    "numpy": "char dual fft lib linalg ma polynomial random rec testing",
    "tensorflow_probability": "bijectors distributions edward2 glm layers math mcmc "
    "monte_carlo optimizer positive_semidefinite_kernels math.psd_kernels random stats sts "
    "trainable_distributions util vi",
}


def names_of(library: str) -> dict[str, dict[str, Any]]:
    """For each name: which object it is, and its parameters."""
    found = {}
    for namespace in ["", *_NAMESPACES[library].split()]:
        module: Any = importlib.import_module(library)
        for step in filter(None, namespace.split(".")):
            module = getattr(module, step, None)
        for inside in pkgutil.iter_modules(getattr(module, "__path__", [])):
            if not re.match(r"_|setup$|conftest$|tests$|python$|.*_test$", inside.name):
                dotted = ".".join(filter(None, [library, namespace, inside.name]))
                found[dotted] = _describe(types.ModuleType(dotted))
        # NumPy 2 keeps some names out of `dir`.
        for name in {*dir(module), *getattr(module, "__dict__", ())}:
            if not name.startswith("_") and hasattr(module, name):
                dotted = ".".join(filter(None, [library, namespace, name]))
                found[dotted] = _describe(getattr(module, name))
    return found


def _describe(value: Any) -> dict[str, Any]:
    try:
        parameters = list(inspect.signature(value).parameters)
    except (TypeError, ValueError):
        parameters = None
    bases = value.__mro__ if isinstance(value, type) else ()
    return {
        "object": id(value) if callable(value) else None,
        "kind": sorted({"Bijector", "Distribution"}.intersection(base.__name__ for base in bases)),
        "is_module": isinstance(value, types.ModuleType),
        "parameters": parameters,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    output, library, *folders = sys.argv[1:]
    sys.path[:0] = folders
    with open(output, "w", encoding="utf-8") as file:
        json.dump(names_of(library), file)
