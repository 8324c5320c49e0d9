"""Which of the supported releases have a name of TensorFlow, Keras, tf-keras or NumPy.

`data/namespaces.json` lists the members of each module and class, and `data/imports.json` what
each import gives. An entry is `name`, then `:` and a bit mask of `RELEASES` unless all have it,
then `>` and the namespace that it is, if that is listed. A bare `>` means the one of its own path.
"""

import re
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import NamedTuple

from migrator.knowledge import store

BASE = "__base__"


class Release(NamedTuple):
    """What is installed together. Each field is a package."""

    tensorflow: str
    keras: str
    tf_keras: str
    numpy: str


RELEASES = (
    Release("2.16.1", "3.0.5", "2.16.0", "1.26.0"),
    Release("2.17.0", "3.4.1", "2.17.0", "1.26.4"),
    Release("2.18.0", "3.6.0", "2.18.0", "2.0.2"),
    Release("2.19.0", "3.9.2", "2.19.0", "2.1.3"),
    Release("2.20.0", "3.11.3", "2.20.1", "2.2.6"),
    Release("2.21.0", "3.13.2", "2.21.0", "2.3.5"),
    Release("2.22.0", "3.16.0", "2.22.0", "2.4.6"),
)
PACKAGES = Release._fields
EVERY = (1 << len(RELEASES)) - 1
NEWEST = 1 << len(RELEASES) - 1

_REST_OF_ENTRY = re.compile(r"(?::(\w+))?(?:(>)(\S*))?")
_UNLISTED = ""  # It exists, and may have any attribute.
_OF_ANY_MODULE_OR_CLASS = frozenset({*dir(ModuleType), "mro", "register"})
# A namespace, with the releases in which a name leads to it.
_Places = dict[str, int]


@cache
def importable_in(module: str) -> int:
    """The releases in which `import module` works."""
    return _releases(_imported(module))


@cache
def present_in(module: str, attributes: tuple[str, ...]) -> int:
    """The releases in which `module`, once imported, has that chain of attributes."""
    return _releases(_reached(module, attributes, is_taken=False))


@cache
def takeable_in(module: str, attributes: tuple[str, ...]) -> int:
    """The same after `from module import` the first of them, which may import a submodule."""
    return _releases(_reached(module, attributes, is_taken=True))


def releases_in(mask: int) -> list[Release]:
    return [release for position, release in enumerate(RELEASES) if mask >> position & 1]


def _releases(places: _Places) -> int:
    mask = 0
    for each in places.values():
        mask |= each
    return mask


@cache
def _reached(module: str, attributes: tuple[str, ...], is_taken: bool) -> _Places:
    if not attributes:
        return _imported(module)
    places = _step(_reached(module, attributes[:-1], is_taken), attributes[-1])
    if is_taken and len(attributes) == 1:
        lacking = EVERY & ~_releases(places)
        for namespace, mask in _imported(f"{module}.{attributes[0]}").items():
            places[namespace] = places.get(namespace, 0) | mask & lacking
    return places


@cache
def _imported(module: str) -> _Places:
    places: _Places = {}
    for mask, namespace in _entries(store.imports().get(module, ""), "", module):
        places[namespace] = places.get(namespace, 0) | mask
    if parent := module.rpartition(".")[0]:
        places[_UNLISTED] = places.get(_UNLISTED, 0) | _imported(parent).get(_UNLISTED, 0)
    return places


def _step(places: _Places, attribute: str) -> _Places:
    found: _Places = {}
    for namespace, there in places.items():
        for mask, inner in _member(namespace, attribute):
            found[inner] = found.get(inner, 0) | mask & there
    return found


def _member(namespace: str, attribute: str) -> Iterator[tuple[int, str]]:
    # Only a module lists its private names.
    is_private = attribute.startswith("_") and not _listed(namespace, "__doc__")
    if namespace == _UNLISTED or is_private or attribute in _OF_ANY_MODULE_OR_CLASS:
        yield EVERY, _UNLISTED
        return
    yield from _listed(namespace, attribute)
    for there, base in _listed(namespace, BASE):
        yield from ((mask & there, inner) for mask, inner in _member(base, attribute))


@cache
def _listed(namespace: str, name: str) -> list[tuple[int, str]]:
    return _entries(store.namespaces().get(namespace, ""), name, f"{namespace}.{name}")


def _entries(listed: str, name: str, path: str) -> list[tuple[int, str]]:
    """The releases and the namespace of each entry for `name`, which is at `path`."""
    rests = (each.partition(" ")[0] for each in f" {listed}".split(f" {name}")[1:])
    return [
        (int(parts[1], 16) if parts[1] else EVERY, (parts[3] or path) if parts[2] else _UNLISTED)
        for rest in (rests if listed else ())
        if (parts := _REST_OF_ENTRY.fullmatch(rest))
    ]
