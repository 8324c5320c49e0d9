"""Reads the generated tables, each on first use. Their keys leave out `tensorflow.`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.json import decode

DATA = Path(__file__).with_name("data")
FORMAT = 1

ROOT = "tensorflow."
COMPAT = "tensorflow.compat.v1."
KERAS_V1 = "tf_keras.api._v1.keras"
KERAS_ROOTS = ("tensorflow.keras", "tensorflow.layers", "tensorflow.nn.rnn_cell")

# What stands in place of a signature for a name that cannot be called.
MODULE = "module"
VALUE = "value"


@cache
def _load(name: str) -> dict[str, Any]:
    table: dict[str, Any] = decode((DATA / f"{name}.json").read_bytes())
    return table


def versions() -> dict[str, str]:
    """The releases that the tables were made from; `baseline` is TensorFlow 1."""
    return _load("versions")


def v1() -> dict[str, str]:
    """The signature of each public name of 1.15."""
    return _load("v1")


def v2() -> dict[str, str]:
    """The signature of each public name of TensorFlow 2."""
    return _load("v2")


def compat_v1(name: str) -> str | None:
    """The signature of `tf.compat.v1.<name>` in TensorFlow 2, if it is there."""
    differences: dict[str, str | None] = _load("compat_v1")
    return differences[name] if name in differences else v1().get(name)


def twin(name: str) -> str | None:
    """The TensorFlow 2 name of the very object that `tf.compat.v1.<name>` is."""
    twins: dict[str, str | None] = _load("twins")
    return twins.get(name, name)


def moves(area: str) -> dict[str, str | None]:
    """The full name that succeeds a keras, estimator, private, contrib or numpy name, if any."""
    return _load(f"moves_{area}")


def probability_moves() -> dict[str, tuple[str, int | None] | None]:
    """Each name that TensorFlow Probability lost, in full, with its successor.

    The number, if there is one, is how many parameters kept their position.
    """
    return _load("moves_probability")


@cache
def lost_neighbours() -> frozenset[str]:
    """The outermost names that SciPy, pandas and their like have lost, in full."""
    return frozenset(name for names in _load("lost_neighbours").values() for name in names)


def standalone_keras() -> dict[str, dict[str, Any]]:
    """Each name of Keras 2.0 to 2.3, in full, with the minor releases that it is `in`.

    It is the `same` as another name, or goes `to` a successor, if it has one.
    """
    return _load("standalone_keras")


def original(name: str) -> str:
    """The name under which a contrib object, or a private one that is gone, was defined."""
    originals: dict[str, str] = _load("originals")
    return originals.get(name, name)


def other_names() -> Iterable[str]:
    """The names whose `original` is another."""
    return _load("originals")


def signatures() -> dict[str, list[str]]:
    """Both signatures of a Keras, private or contrib name that changed, by its full new name."""
    return _load("signatures")


def modules() -> dict[str, str]:
    """The major versions, "1", "2" or "12", that have each private module."""
    return _load("modules")


def effects() -> dict[str, str]:
    """The effect of each object of 1.15 that has a known one, by its chief name."""
    return _load("effects")


def chief(name: str) -> str:
    """The one name that stands for all names of an object of 1.15; a public one if it has any."""
    chiefs: dict[str, str] = _load("chiefs")
    return chiefs.get(name, name)


def namespaces() -> dict[str, str]:
    """The members of each module and class of the supported releases; see `existence`."""
    return _load("namespaces")


def imports() -> dict[str, str]:
    """What importing each of their modules gives."""
    return _load("imports")
