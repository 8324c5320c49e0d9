"""What the probe found in one interpreter."""

import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from migrator.knowledge.store import MODULE, VALUE

_PROBE = Path(__file__).with_name("probe.py")
_NOT_PUBLIC = (
    "tensorflow.python",
    "tensorflow.core",
    "tensorflow.contrib",
    "tensorflow.compat.v1",
    "tensorflow.compat.v2",
)


def is_under(name: str, *roots: str) -> bool:
    return any(name == root or name.startswith(root + ".") for root in roots)


def is_public(name: str) -> bool:
    return name.startswith("tensorflow.") and not is_under(name, *_NOT_PUBLIC)


def last(name: str) -> str:
    return name.rpartition(".")[2]


def parent(name: str) -> str:
    return name.rpartition(".")[0]


class ApiListing:
    """Every name of one installation, and which names are the same object."""

    def __init__(self, found: dict[str, Any]) -> None:
        self.versions: dict[str, str] = found["versions"]
        self.modules: set[str] = set(found["modules"])
        self._names: dict[str, int] = found["names"]
        self._objects: list[dict[str, Any]] = found["objects"]
        self._aliases: dict[int, list[str]] = defaultdict(list)
        self._by_last: dict[str, list[str]] = defaultdict(list)
        for name, number in sorted(self._names.items()):
            self._aliases[number].append(name)
            self._by_last[last(name)].append(name)

    @classmethod
    def of(cls, python: Path, *only: str) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "names.json")
            done = subprocess.run(
                [python, "-I", _PROBE, output, *only], capture_output=True, text=True, timeout=900
            )
            if done.returncode:
                raise RuntimeError(f"{python} could not list its TensorFlow:\n{done.stderr}")
            return cls(json.loads(output.read_text(encoding="utf-8")))

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names))

    def named(self, word: str) -> list[str]:
        """The names whose last part is `word`."""
        return self._by_last.get(word, [])

    def aliases(self, name: str) -> list[str]:
        """The names of the same object. Equal constants can be one object by chance."""
        names = self._aliases[self._names[name]]
        if self.shape(name) == VALUE:
            return [alias for alias in names if last(alias) == last(name)]
        return names

    def home(self, name: str) -> str:
        """The module that defines the object, or that is the object; empty for a constant."""
        return str(self._objects[self._names[name]].get("home", ""))

    def own_name(self, name: str) -> str:
        """The `__name__` of a function or class."""
        return str(self._objects[self._names[name]].get("name", ""))

    def shape(self, name: str) -> str:
        """The signature of a callable, else `MODULE` or `VALUE`."""
        facts = self._objects[self._names[name]]
        if facts["kind"] == "module":
            return MODULE
        return str(facts.get("signature", VALUE))

    def members(self, name: str) -> dict[str, str]:
        """The public attributes of a class, with the signatures of its methods."""
        return dict(self._objects[self._names[name]].get("members", {}))

    def keywords(self, name: str) -> dict[str, str]:
        """The keywords of Keras 1 that standalone Keras takes here, with their new names."""
        return dict(self._objects[self._names[name]].get("keywords", {}))
