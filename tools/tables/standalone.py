"""`python -m tools.tables.standalone BASELINE_PYTHON OLDEST_PYTHON`.

Finds where each name of standalone Keras is in tf-keras, in both the oldest and the newest one.
"""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from migrator.knowledge.signature import parse_signature
from migrator.knowledge.store import DATA, KERAS_V1, MODULE, VALUE
from tools.tables.build import render
from tools.tables.listing import ApiListing, is_under, last, parent

# Where two of them have one name for different things, the first counts.
RELEASES = ("2.2.4", "2.3.1", "2.1.6", "2.0.8")
_THEIR_NEEDS = ("scipy==1.5.4", "pyyaml==6.0.1")
_OPTIMIZERS = "tf_keras.src.optimizers.optimizer_v1"
_FOREIGN_MODULES = {"tensorflow": "tensorflow.compat.v1", "numpy": "numpy"}
_OTHER_BACKENDS = tuple(f"keras.backend.{name}_backend" for name in ("cntk", "numpy", "theano"))


def standalone_table(old: dict[str, ApiListing], new: Sequence[ApiListing]) -> dict[str, Any]:
    """`old` is by release, and `new` has tf-keras, newest first."""
    table: dict[str, dict[str, Any]] = {}
    for release, listing in old.items():
        for name in listing:
            if name not in table and (entry := _entry(name, listing, new)) is not None:
                table[name] = {**entry, "in": ""}
            if name in table:
                table[name]["in"] = "".join(sorted(table[name]["in"] + release[2]))
    return table | {name: {"to": None, "is_module": True, "in": "0123"} for name in _OTHER_BACKENDS}


def _entry(name: str, old: ApiListing, new: Sequence[ApiListing]) -> dict[str, Any] | None:
    home, shape = old.home(name), old.shape(name)
    if is_under(name, *_OTHER_BACKENDS):
        return None
    if shape == MODULE and not is_under(home, "keras"):
        is_standard = home.partition(".")[0] in sys.stdlib_module_names and "." not in home
        return {"to": home if is_standard else _FOREIGN_MODULES.get(home), "is_module": True}
    if shape == MODULE:
        return {"to": _module(name, new), "is_module": True} if home == name else {"same": home}
    is_public = _public(name, new) is not None
    aliases = [each for each in old.aliases(name) if not is_under(each, *_OTHER_BACKENDS)]
    chief = name if is_public else min(aliases, key=lambda each: _rank(each, old, new))
    if chief != name:
        return {"same": chief}
    target = _optimizer(name, old, new) or _public(name, new) or _inner(name, old, new)
    entry: dict[str, Any] = {"to": target}
    before, after = shape, new[0].shape(target) if target else VALUE
    signatures = parse_signature(before), parse_signature(after)
    if signatures[0] and signatures[1] and not signatures[0].extends_to(signatures[1]):
        entry["signatures"] = [before, after]
    return entry | ({"keywords": old.keywords(name)} if old.keywords(name) else {})


def _rank(name: str, old: ApiListing, new: Sequence[ApiListing]) -> tuple[object, ...]:
    is_own = last(name) == old.own_name(name)
    return _public(name, new) is None, not is_own, parent(name) != old.home(name), len(name), name


def _is_in_all(name: str, new: Sequence[ApiListing]) -> bool:
    return all(name in listing for listing in new)


def _public(name: str, new: Sequence[ApiListing]) -> str | None:
    """By the usual path, if that leads to the same object as the one for TensorFlow 1."""
    path = name.removeprefix("keras")
    if not _is_in_all(KERAS_V1 + path, new):
        return None
    is_same = all(f"tf_keras{path}" in each.aliases(KERAS_V1 + path) for each in new)
    return ("tf_keras" if is_same else KERAS_V1) + path


def _optimizer(name: str, old: ApiListing, new: Sequence[ApiListing]) -> str | None:
    """The public ones were written anew, and these go on from those of standalone Keras."""
    target = f"{_OPTIMIZERS}.{old.own_name(name)}"
    return target if old.home(name) == "keras.optimizers" and _is_in_all(target, new) else None


def _module(name: str, new: Sequence[ApiListing]) -> str | None:
    """An inner module becomes the public one that has most of its names."""
    if name == "keras.optimizers":
        return _OPTIMIZERS
    path = (
        name.removeprefix("keras").replace(".engine", ".layers").replace(".objectives", ".losses")
    )
    places = [path, *([parent(path)] if path.count(".") > 1 else [])]
    found = (KERAS_V1 + each for each in places if _is_in_all(KERAS_V1 + each, new))
    return next((each for each in found if new[0].shape(each) == MODULE), None)


def _inner(name: str, old: ApiListing, new: Sequence[ApiListing]) -> str | None:
    """The one function or class of that name, if it takes the same arguments first."""
    word, before = old.own_name(name), parse_signature(old.shape(name))
    if not old.home(name).startswith("keras"):
        return None
    found = [
        each
        for each in new[0].named(word)
        if new[0].home(each) == parent(each) and _is_in_all(each, new)
        if (after := parse_signature(new[0].shape(each))) is None
        or before is None
        or after.positional[: len(before.positional)] == before.positional
    ]
    near = [each for each in found if last(parent(each)).startswith(last(old.home(name)))]
    if len(chosen := near or found) != 1:
        return None
    public = [each for each in new[0].aliases(chosen[0]) if is_under(each, KERAS_V1)]
    shown = [each for each in public if "__internal__" not in each and _is_in_all(each, new)]
    return (
        _public("keras" + min(shown, key=len).removeprefix(KERAS_V1), new) if shown else chosen[0]
    )


def _listing(python: Path, release: str) -> ApiListing:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--python", str(python), "--target", folder]
        install = [sys.executable, "-m", "uv", "pip", "install", *options]
        subprocess.run([*install, f"keras=={release}", *_THEIR_NEEDS], check=True)
        return ApiListing.of(python, "keras", folder)


_PYTHON = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("baseline_python", type=_PYTHON)
@click.argument("oldest_python", type=_PYTHON)
def main(baseline_python: Path, oldest_python: Path) -> None:
    old = {release: _listing(baseline_python, release) for release in RELEASES}
    new = [ApiListing.of(python, "tf_keras") for python in (Path(sys.executable), oldest_python)]
    table = standalone_table(old, new)
    (DATA / "standalone_keras.json").write_text(render(table), encoding="utf-8")
    click.echo(f"standalone_keras.json: {len(table)} entries")


if __name__ == "__main__":
    main()
