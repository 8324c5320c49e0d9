"""Migrates the entries of a source one at a time, from bytes to bytes."""

import os
import posixpath
from collections.abc import Callable, Container
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from migrator.model.options import Options
from migrator.model.past import Past
from migrator.model.results import FileResult, Finding, Status, TestMode
from migrator.model.support import is_support_module
from migrator.project.input.size_limit import TOO_MUCH_CODE, has_too_much_code
from migrator.project.input.source import MAX_BYTES, Input, read_module
from migrator.project.memory.code import code_of
from migrator.project.memory.visit import remember
from migrator.project.model import Entry, Kind, Outcome, pack
from migrator.source.encoding import EncodingError, decode, decode_utf8, encode
from migrator.source.source import SourceError, parse
from migrator.storage.writing import digest

if TYPE_CHECKING:
    from migrator.analysis.names.project import Project
    from migrator.codemod.python_2.choice import FirstStage


class FileMigrator:
    """Holds what one process has learnt about the tree."""

    def __init__(self, source: Input, options: Options) -> None:
        self._source = source
        self._saved_text = cache(self._read_text)
        self._options = replace(options, decided=options.decided.under(source.prefix))

    def migrate(self, entry: Entry) -> Outcome:
        """Never raises: whatever goes wrong costs this file its migration and no other."""
        try:
            return self._migrate(entry)
        except OSError as error:
            return failed(entry.path, "unreadable", f"cannot be read: {error.strerror}")
        except EncodingError as error:
            return failed(entry.path, "encoding", str(error), error.line)
        except Exception as error:
            return failed(
                entry.path, "internal-error", f"migrator failed with {error!r}; migrate it by hand"
            )

    def as_python_3(self, path: str) -> bytes | None:
        """What an entry holds. One that is Python 2 comes converted, each line in its place."""
        data, full = read_module(self._source.root / path), self._source.prefix + path
        saved = self._saved_text(full, as_before=False) if data else None
        text = saved and self.first_stage.view(full, saved)
        return encode(text, decode(data).encoding) if data and text and text != saved else data

    def parsed_entries(self) -> list[str]:
        """The paths of the files whose trees are at hand, first the one that will go soonest."""
        prefix = self._source.prefix
        paths = self.project.parsed_paths() if "project" in vars(self) else []
        return [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]

    def _migrate(self, entry: Entry) -> Outcome:
        data = self._source.read(entry)
        if len(data) > (limit := MAX_BYTES[entry.kind]):
            advice = "clear its outputs" if entry.kind is Kind.NOTEBOOK else "split it"
            message = f"is larger than the limit of {limit // 10**6} MB; {advice}, or exclude it"
            return failed(entry.path, "size", message)
        if is_support_module(entry.path):
            return _as_support_module(entry.path, decode(data).text)
        path = self._source.prefix + entry.path
        project = self._project_for(path)
        if entry.kind is Kind.NOTEBOOK:
            from migrator.project.run.notebooks import migrate_notebook

            decoded = decode_utf8(data)
            result, text = migrate_notebook(
                decoded.text, path, project, self._options, self.first_stage
            )
        else:
            decoded = decode(data)
            if has_too_much_code(decoded.text):
                return failed(entry.path, "size", TOO_MUCH_CODE)
            result = self.first_stage.migrate(decoded.text, path, project, self._options_for(entry))
            result.before = decoded.text
            text = result.after
        result.path = entry.path
        if self._source.prefix:
            result.tests = list(map(self._with_place_in_source, result.tests))
        output = encode(text, decoded.encoding) if result.status is Status.CHANGED else None
        outcome = Outcome(result, pack(output), digest(data))
        if result.status is not Status.FAILED:
            before = code_of(path, data)
            codes = before, before if output is None else code_of(path, output)
            reviewer = partial(self._review, path)
            memory = self._source.memory
            outcome.state = remember(result, path, codes, memory, self._options, reviewer)
        if output is None:
            # The report shows an unchanged file only for what is to be said of it.
            result.after = result.before = (
                result.before if result.findings or result.tests or result.left else ""
            )
        outcome.pack_texts()
        return outcome

    def _with_place_in_source(self, test: TestMode) -> TestMode:
        if test.cause_place is None:
            return test
        path, line = test.cause_place
        return replace(test, cause_place=(posixpath.relpath(path, self._source.prefix), line))

    def _options_for(self, entry: Entry) -> Options:
        """A file that also runs from another folder would not find a support module there."""
        return replace(self._options, tree=None) if entry.path in self._linked else self._options

    @cached_property
    def _linked(self) -> set[str]:
        root = self._source.root.resolve()
        links = [root / entry.path for entry in self._source.entries if entry.kind is Kind.LINK]
        targets = {link: Path(os.path.realpath(link)) for link in links}
        return {
            target.relative_to(root).as_posix()
            for link, target in targets.items()
            if target.is_relative_to(root) and target.parent != link.parent
        }

    @cached_property
    def project(self) -> "Project":
        """The tree as it was before the migration that is unfinished, if one is."""
        return self._project_of(partial(self._saved_text, as_before=True))

    @cached_property
    def _project_as_it_is(self) -> "Project":
        return self._project_of(partial(self._saved_text, as_before=False))

    def _project_for(self, path: str) -> "Project":
        memory = self._source.memory
        is_done = memory.is_unfinished and memory.recall(path).past is Past.MIGRATED
        return self._project_as_it_is if is_done else self.project

    def _project_of(self, read: Callable[[str], str | None]) -> "Project":
        from migrator.analysis.names.project import Project

        source, view = self._source, self.first_stage.view
        return Project(source.modules, read, source.memory.recall, source.delivered, view)

    @cached_property
    def first_stage(self) -> "FirstStage":
        from migrator.codemod.python_2.choice import FirstStage

        read = partial(self._saved_text, as_before=True)
        return FirstStage(self._source.modules, read, self._source.memory.recall, self._options)

    def _review(self, path: str, code: str, rules: Container[str]) -> list[Finding]:
        """In a project of its own, since the others must go on seeing what the file holds."""
        from migrator.codemod.review import review

        return review(code, path, self.project.with_file(path, code), rules)

    def _read_text(self, path: str, as_before: bool) -> str | None:
        data = read_module(f"{self._source.context}/{path}")
        if as_before and data is not None:
            data = self._source.memory.before(path, data)
        try:
            text = None if data is None else decode(data).text
        except EncodingError:
            return None
        return None if path.endswith(".py") and has_too_much_code(text or "") else text


def _as_support_module(path: str, text: str) -> Outcome:
    """No rule touches it."""
    try:
        parse(text)
    except SourceError as error:
        return failed(path, "syntax", error.message, error.line)
    return Outcome(FileResult(path, Status.UNCHANGED))


def failed(path: str, rule: str, message: str, line: int = 1) -> Outcome:
    return Outcome(FileResult(path, Status.FAILED, findings=[Finding(line, rule, message)]))
