"""The training scripts and projects, and which of the scripts no rule has seen."""

import os
import re
import shutil
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.native.made_up import write_images, write_mnist
from benchmarks.suites.cache import digest
from benchmarks.suites.catalog import Suite, declared
from benchmarks.suites.sources import source_folder

_SEED = 27
_TRAINS = re.compile(r"(?s)(?=.*Session\()(?=.*(minimize|apply_gradients)\()")
_DOWNLOADS = re.compile(r"requests\.get|urlretrieve|load_data\(|text_helpers")
_MNIST_FOLDERS = ("tmp/data", "temp", "MNIST_data")


@dataclass(frozen=True)
class Case:
    name: str
    suite: Suite
    folder: str  # Within the suite.
    commands: tuple[str, ...]
    script: str = ""  # Of a collection. The others of its folder are left out.
    cwd: str = ""
    images: str = ""  # A folder to fill with made-up ones.
    added: Mapping[str, str] = field(default_factory=dict)  # Scripts for what no command reaches.
    shortened: Mapping[str, int] = field(default_factory=dict)  # Data files, to so many bytes.
    resumes: Mapping[str, str] = field(default_factory=dict)  # Its `folder`, and a `loss` pattern.
    is_held_out: bool = False

    def write(self, tree: Path) -> None:
        """A copy that keeps its files to itself, with made-up data."""
        shutil.copytree(source_folder(self.suite) / self.folder, tree)
        for folder in self.suite.empty_folders:
            (tree / folder).mkdir(exist_ok=True)
        for name, text in self.added.items():
            (tree / name).write_text(text, encoding="utf-8")
        for name, size in self.shortened.items():
            os.truncate(tree / name, size)
        if self.images:
            write_images(tree / self.images)
        if not self.script:
            return
        text = (tree / self.script).read_text(encoding="utf-8")
        for path in (path for path in tree.rglob("*") if path.suffix in (".py", ".ipynb")):
            if path.name != self.script and f"import {path.stem}" not in text:
                path.unlink()
        (tree / self.script).write_text(re.sub(r"(['\"])/tmp/", r"\1tmp/", text), encoding="utf-8")
        for folder in (
            each for each in _MNIST_FOLDERS if "read_data_sets" in text and each in text
        ):
            write_mnist(tree / folder)


def _sources(kind: str) -> Iterator[tuple[Suite, dict[str, Any]]]:
    packages = declared("batches.toml")["packages"]
    listed = tomllib.loads(Path(__file__).with_name("sources.toml").read_text(encoding="utf-8"))
    for name, facts in listed[kind].items():
        needs = [packages[each] for each in facts.get("needs", ())]
        old, new = (sorted({p for n in needs for p in n[side].split()}) for side in ("old", "new"))
        suite = Suite(
            name, facts["repository"], commit=facts["commit"], old_needs=old, new_needs=new
        )
        yield suite, facts


def scripts() -> list[Case]:
    """Each that opens a session, trains, and downloads nothing. A third is held out."""
    found = []
    for suite, facts in _sources("collections"):
        root = source_folder(suite)
        for path in sorted((root / facts.get("folder", "")).rglob("*.py")):
            text = path.read_text(encoding="utf-8")
            if _TRAINS.match(text) and not _DOWNLOADS.search(text):
                found.append((f"{suite.name}/{path.stem}", suite, path.relative_to(root)))
    held_out = sorted((name for name, *_ in found), key=lambda name: digest(_SEED, name))
    held_out = held_out[: len(found) // 3]
    return [
        Case(name, suite, str(p.parent), (f"'{p.name}'",), p.name, is_held_out=name in held_out)
        for name, suite, p in found
    ]


def projects() -> list[Case]:
    return [
        Case(
            suite.name,
            suite,
            "",
            tuple(facts["commands"]),
            cwd=facts.get("cwd", ""),
            images=facts.get("images", ""),
            shortened=facts.get("shortened", {}),
            resumes=facts.get("resumes", {}),
            added=facts.get("added", {}),
        )
        for suite, facts in _sources("projects")
    ]
