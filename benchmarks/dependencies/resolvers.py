"""Asks each file's own tool what it would install. Nothing here uses migrator's readers."""

import configparser
import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import yaml
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from benchmarks.suites.commands import run_tool

Packages = dict[str, str]  # Versions by name.
# `python -m uv` would activate our own environment, and Poetry would take it for the project's.
_UV = find_uv_bin()
_POETRY = "poetry==2.5.4"
_PINNED = re.compile(r"(?m)^([\w.-]+)==(\S+)")
_POETRY_INSTALLS = re.compile(r"(?m)Installing ([\w.-]+) \((\S+)\)$")


def installations(tree: Path, with_pip: bool) -> Iterator[tuple[str, Packages]]:
    """Each way to install the tree, and what it gives. Raises `BenchmarkError` if one fails."""
    for path in sorted(tree.rglob("*")):
        name, label = path.name.lower(), path.relative_to(tree).as_posix()
        if name.endswith((".yml", ".yaml")):
            yield f"micromamba {label}", _conda(path)
        elif name == "pyproject.toml" and "[tool.poetry" in path.read_text():
            yield from _poetry(path)
        elif name in ("pyproject.toml", "setup.py"):
            yield from _package(path, with_pip)
        elif name.endswith(".txt") and "requirement" in label.lower() and "constraint" not in name:
            yield f"uv -r {label}", _uv(path)
            if with_pip:
                yield f"pip -r {label}", _pip("-r", path)


def _uv(requirements: Path, python: str = "3.11") -> Packages:
    options = ["--python-version", python, "--no-annotate", "--no-header"]
    return dict(_PINNED.findall(run_tool([_UV, "pip", "compile", *options, requirements])))


def _pip(*arguments: str | Path) -> Packages:
    options = ["--dry-run", "--ignore-installed", "--quiet", "--report", "-"]
    report = json.loads(run_tool([sys.executable, "-m", "pip", "install", *options, *arguments]))
    installed = (each["metadata"] for each in report["install"])
    return {canonicalize_name(each["name"]): each["version"] for each in installed}


def _package(path: Path, with_pip: bool) -> Iterator[tuple[str, Packages]]:
    if path.name == "pyproject.toml":
        run_tool([_UV, "lock", "--project", path.parent, "--python", sys.executable])
        extras = list(tomllib.loads(path.read_text())["project"].get("optional-dependencies", ()))
    else:
        settings = configparser.ConfigParser(default_section="options.extras_require")
        settings.read(path.with_suffix(".cfg"))
        extras = [*settings.defaults(), *re.findall(r'"(cpu|gpu|all)"', path.read_text())]
    for extra in ("", *extras):
        wanted, listing = f"{path.parent}[{extra}]".removesuffix("[]"), path.with_name("wanted.in")
        listing.write_text(wanted)
        yield f"uv .[{extra}]", _uv(listing)
        if with_pip:
            yield f"pip .[{extra}]", _pip(wanted)


def _poetry(path: Path) -> Iterator[tuple[str, Packages]]:
    poetry = [_UV, "tool", "run", "--python", sys.executable, _POETRY, "-C", str(path.parent)]
    environment = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    environment["POETRY_VIRTUALENVS_IN_PROJECT"] = "1"
    run_tool([*poetry, "lock"], environment=environment)
    for extra in ("", *tomllib.loads(path.read_text())["tool"]["poetry"].get("extras", ())):
        options = ["--dry-run", "--no-root", *["--extras", extra] * bool(extra)]
        printed = run_tool([*poetry, "install", *options], environment=environment)
        yield f"poetry [{extra}]", dict(_POETRY_INSTALLS.findall(printed))


def _conda(path: Path) -> Packages:
    """conda-forge stands in for the file's channels, and uv for the pip that conda would run."""
    items = yaml.safe_load(path.read_text())["dependencies"]
    options = ["--dry-run", "--json", "--yes", "--override-channels", "--channel", "conda-forge"]
    options += ["--prefix", str(path.with_name("prefix"))]
    printed = run_tool(
        ["micromamba", "create", *options, *(i for i in items if isinstance(i, str))]
    )
    packages = {each["name"]: each["version"] for each in json.loads(printed)["actions"]["LINK"]}
    for_pip = [line for item in items if isinstance(item, dict) for line in item["pip"]]
    if not for_pip:
        return packages
    listing = path.with_name("for-pip.in")
    listing.write_text("\n".join(for_pip).replace("-r file:", "-r "))
    return packages | _uv(listing, packages["python"])
