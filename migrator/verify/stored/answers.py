"""The runs in one archive."""

import tempfile
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from migrator.recording.reading import TestRun, run_at
from migrator.recording.records import Inputs
from migrator.verify.stored.archive import read_index, reading, unpack
from migrator.verify.stored.questions import FIRST, PROBLEM, asked_on
from migrator.verify.stored.schema import Index

Kind = TypeVar("Kind", bound=Index)


class Answers(Generic[Kind]):
    """Those from `device` or, if it has none, from the CPU. They last as long as `workspace`."""

    def __init__(self, path: Path, kind: type[Kind], device: str, workspace: Path) -> None:
        self.index = read_index(path, kind)
        self._path, self._workspace = path, workspace
        is_there = any(asked_on(device, 0, each) in self.index.answers for each in (FIRST, PROBLEM))
        self.device = device if is_there else "cpu"

    @cached_property
    def folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._workspace))
        unpack(self._path, folder)
        return folder

    @property
    def inputs(self) -> Inputs:
        return Inputs([], False, [], self.index.packages)

    def run(self, question: str, name: str, seed: int = 0) -> TestRun | None:
        offset = self.index.answers.get(asked_on(self.device, seed, question), {}).get(name)
        with reading(self._path):
            return None if offset is None else run_at(self.folder, offset)

    def statement(self, path: str, line: int) -> tuple[int, str]:
        return self.index.statements.get(f"{path}:{line}", (line, ""))
