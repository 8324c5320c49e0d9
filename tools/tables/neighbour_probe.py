"""`python neighbour_probe.py OUTPUT.json FOLDER OLD.json|- PACKAGE...`, on Python 3.7 too.

Lists the public names of the packages in FOLDER, and those of OLD.json that still work.
"""

from __future__ import annotations

import importlib
import json
import pkgutil
import re
import sys
import warnings
from collections.abc import Iterator
from types import ModuleType

# Importing these opens windows, runs tests or builds.
_LEFT_OUT = re.compile(
    r"_|.*(tests?|testing_support|setup|conftest|viewer|report|tk|Tk|Qt)$|backends$"
)


def modules_under(name: str) -> Iterator[ModuleType]:
    try:
        module = importlib.import_module(name)
    except Exception:  # It needs a package that is not installed.
        return
    yield module
    for inside in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not _LEFT_OUT.match(inside.name):
            yield from modules_under(f"{name}.{inside.name}")


def names_of(package: str) -> Iterator[str]:
    """Without what a module imports from other packages for its own use."""
    for module in modules_under(package):
        yield module.__name__
        for name, value in list(vars(module).items()):
            home = str(getattr(value, "__module__", ""))
            is_own = callable(value) and home.partition(".")[0] == package
            if not name.startswith("_") and (is_own or name in getattr(module, "__all__", ())):
                yield f"{module.__name__}.{name}"


def is_gone(name: str) -> bool:
    try:
        pkgutil.resolve_name(name)
    except AttributeError:
        return True
    except ImportError as error:
        return (error.name or "").partition(".")[0] == name.partition(".")[0]
    except Exception:  # It is there, and needs something else.
        return False
    return False


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    output, folder, old, *packages = sys.argv[1:]
    sys.path.insert(0, folder)
    names = {name for package in packages for name in names_of(package)}
    if old != "-":
        with open(old, encoding="utf-8") as file:
            names.update(name for name in json.load(file) if not is_gone(name))
    with open(output, "w", encoding="utf-8") as file:
        json.dump(sorted(names), file)
