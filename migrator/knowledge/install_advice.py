"""Spells requirements so that installing them leaves the user's TensorFlow as it is."""

import shlex
from collections.abc import Iterable

_DISTRIBUTIONS = ("tensorflow", "tensorflow-cpu", "tensorflow-macos")


def pinned(requirement: str) -> str:
    """Each tf-keras requires the TensorFlow of its own version, which pip would upgrade to."""
    release = _tensorflow_release() if requirement == "tf-keras" else None
    return f"{requirement}=={release}.*" if release else requirement


def install_advice(requirements: Iterable[str]) -> str:
    return shlex.join(["pip", "install", *map(pinned, requirements)])


def _tensorflow_release() -> str | None:
    """Such as "2.16", if a TensorFlow 2 is installed beside us."""
    from importlib import metadata

    for name in _DISTRIBUTIONS:
        try:
            release = metadata.version(name).split(".")[:2]
        except metadata.PackageNotFoundError:
            continue
        return ".".join(release) if release[0] == "2" else None
    return None
