"""Reads the dependency files of a tree, and those that they include."""

import codecs
import os
import re
from collections.abc import Iterator
from posixpath import basename, dirname, join

from msgspec import Struct, field
from msgspec.structs import replace

from migrator.model.results import FileResult, Status
from migrator.project.dependencies.formats import read_document
from migrator.project.dependencies.model import (
    Declared,
    DependencyError,
    Document,
    Inclusion,
    Problem,
)
from migrator.project.dependencies.plan.draft import tensorflow_in
from migrator.project.dependencies.plan.mentions import skipped_lines, unread_mentions
from migrator.project.input.source import Input
from migrator.project.model import Entry, Kind, Outcome
from migrator.source.encoding import Decoded, EncodingError, decode, decode_utf8

_MAX_BYTES = 1_000_000
_SURE_NAMES = re.compile(r"(?i)requirements|(?:^|/)(?:setup|pyproject|environment)\.\w+$")
_LISTS_TENSORFLOW = re.compile(rb"(?mi)^[- ]*tensorflow")


class DependencyFile(Struct, eq=False):
    result: FileResult  # With its texts.
    entry: Entry | None  # None for a file outside the tree, or one that git ignores.
    data: bytes = b""
    encoding: str = ""
    document: Document | None = None
    error: Problem | None = None
    names_tensorflow: bool = False
    is_constraint: bool = False
    included: list[tuple[Inclusion, "DependencyFile"]] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.result.path

    @property
    def is_writable(self) -> bool:
        return self.entry is not None and not self.entry.is_excluded

    @property
    def declared(self) -> list[Declared]:
        return self.document.declared if self.document else []

    def spared(self) -> list[Declared]:
        """What the user told us to leave."""
        if self.entry and self.entry.is_excluded:
            return self.declared
        skipped = skipped_lines(self.result.after)
        return [each for each in self.declared if each.line in skipped]

    def reach(self, *, always: bool = False) -> list["DependencyFile"]:
        """Itself and the files that are read with it, or that are `always` installed with it."""
        found = [self]
        for file in found:
            for inclusion, other in file.included:
                is_left_out = always and (inclusion.is_constraint or inclusion.group)
                if other not in found and not is_left_out:
                    found.append(other)
        return found


def read_files(
    source: Input, outcomes: dict[str, Outcome], paths: list[str]
) -> list[DependencyFile]:
    reader = _Reader(source, outcomes)
    for path in paths:
        reader.file(path)
    files = list(filter(None, reader.files.values()))
    inclusions = [pair for file in files for pair in file.included]
    for file in files:
        uses = [inclusion.is_constraint for inclusion, other in inclusions if other is file]
        file.is_constraint = any(uses) if uses else "constraint" in basename(file.path).lower()
    included = {other for _, other in inclusions}
    return [file for file in files if file in included or _is_what_its_name_says(file)]


def _is_what_its_name_says(file: DependencyFile) -> bool:
    """Data and the settings of other tools go by names such as `constraints.txt` and `env.yml`."""
    lists_tensorflow = file.names_tensorflow and bool(file.error or file.declared)
    return lists_tensorflow or bool(file.included) or _SURE_NAMES.search(file.path) is not None


class _Reader:
    def __init__(self, source: Input, outcomes: dict[str, Outcome]) -> None:
        self._root, self._outcomes = source.root.resolve(), outcomes
        self._source = source
        self._entries = {entry.path: entry for entry in source.entries}
        self.files: dict[str, DependencyFile | None] = {}

    def file(self, named: str) -> DependencyFile | None:
        """None for what is not there, or has a finding that says why it cannot be read."""
        real = os.path.realpath(self._root / named)
        path = os.path.relpath(real, self._root).replace(os.sep, "/")
        if path not in self.files:
            outcome = self._outcomes.get(path) or Outcome(FileResult(path, Status.COPIED))
            is_readable = os.path.isfile(real) and outcome.result.status is not Status.FAILED
            file = self.files[path] = self._read(path, outcome) if is_readable else None
            if file:
                file.included = list(self._included(file))
        return self.files[path]

    def _included(self, file: DependencyFile) -> Iterator[tuple[Inclusion, DependencyFile]]:
        for inclusion in file.document.inclusions if file.document else ():
            path = join(dirname(file.path), inclusion.path)
            if "\0" not in path and (other := self.file(path)):
                yield inclusion, other

    def _read(self, path: str, outcome: Outcome) -> DependencyFile:
        file = DependencyFile(outcome.result, self._entries.get(path))
        data = self._source.readable(path)
        try:
            if data is None or len(data) > _MAX_BYTES:
                raise DependencyError(1, "it cannot be read, or is larger than the limit of 1 MB")
            before, after = (_decoded(file, each) for each in (data, outcome.output or data))
            file.data, file.encoding = data, before.encoding
            file.result = replace(outcome.result, before=before.text, after=after.text)
            file.document = read_document(path, after.text)
        except (DependencyError, EncodingError, RecursionError) as error:
            message = f"its dependencies were not migrated: {error}"
            file.error = Problem(getattr(error, "line", 1), "unreadable", message)
            file.names_tensorflow = bool(_LISTS_TENSORFLOW.search(data or b""))
            return file
        file.names_tensorflow = bool(tensorflow_in(file.declared) or unread_mentions(file.document))
        return file


def _decoded(file: DependencyFile, data: bytes) -> Decoded:
    if file.entry and file.entry.kind is Kind.PYTHON:
        return decode(data)
    # This is how PowerShell saves the output of `pip freeze`, and pip reads it.
    if data.startswith(codecs.BOM_UTF16_LE) and file.path.lower().endswith((".txt", ".in")):
        try:
            return Decoded(data.decode("utf-16"), "utf-16")
        except UnicodeDecodeError as error:
            raise DependencyError(1, "it is not valid UTF-16; save it as UTF-8") from error
    return decode_utf8(data)
