"""Migrates the entries of a source one at a time, from bytes to bytes."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from migrator.model import SUPPORT_MODULE, FileResult, Finding, Options, Status
from migrator.project.model import Entry, Kind, Outcome, pack
from migrator.project.size import TOO_MUCH_CODE, has_too_much_code
from migrator.project.source import MAX_BYTES, Input, read_module
from migrator.project.writing import digest
from migrator.syntax.encoding import EncodingError, decode, decode_utf8, encode

if TYPE_CHECKING:
    from migrator.analysis.names.project import Project


class FileMigrator:
    """Holds what one process has learnt about the tree."""

    def __init__(self, source: Input, options: Options) -> None:
        self._source = source
        self._too_large: dict[str, bool] = {}
        held_back = frozenset((source.prefix + test, code) for test, code in options.held_back)
        bold = frozenset((source.prefix + test, reach) for test, reach in options.bold)
        messages = frozenset(m._replace(place=source.prefix + m.place) for m in options.messages)
        untested = frozenset(source.prefix + path for path in options.untested)
        self._options = replace(
            options, held_back=held_back, bold=bold, messages=messages, untested=untested
        )

    def migrate(self, entry: Entry) -> Outcome:
        """Never raises: whatever goes wrong costs this file its migration and no other."""
        outcome = self._attempt(entry)
        if "project" in vars(self):
            outcome.footprint = self.project.take_footprint()
            outcome.footprint.read = outcome.footprint.read - {self._source.prefix + entry.path}
        return outcome

    def _attempt(self, entry: Entry) -> Outcome:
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

    def parsed_entries(self) -> list[str]:
        """The paths of the files whose trees are at hand, first the one that will go soonest."""
        prefix = self._source.prefix
        paths = self.project.parsed_paths() if "project" in vars(self) else []
        return [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]

    def _migrate(self, entry: Entry) -> Outcome:
        if SUPPORT_MODULE.fullmatch(os.path.basename(entry.path)):
            return Outcome(FileResult(entry.path, Status.UNCHANGED))
        data = self._source.read(entry)
        if len(data) > (limit := MAX_BYTES[entry.kind]):
            advice = "clear its outputs" if entry.kind is Kind.NOTEBOOK else "split it"
            message = f"is larger than the limit of {limit // 10**6} MB; {advice}, or exclude it"
            return failed(entry.path, "size", message)
        path = self._source.prefix + entry.path
        if entry.kind is Kind.NOTEBOOK:
            from migrator.project.notebook.migration import migrate_notebook

            decoded = decode_utf8(data)
            result, text = migrate_notebook(decoded.text, path, self.project, self._options)
        else:
            from migrator.codemod import migrate_source

            decoded = decode(data)
            if has_too_much_code(decoded.text):
                return failed(entry.path, "size", TOO_MUCH_CODE)
            result = migrate_source(decoded.text, path, self.project, self._options_for(entry))
            result.before = decoded.text
            text = result.after
        result.path = entry.path
        if result.status is Status.CHANGED:
            outcome = Outcome(result, pack(encode(text, decoded.encoding)), digest(data))
        else:
            # The report shows an unchanged file only for the sake of its findings and tests.
            result.after = result.before = result.before if result.findings or result.tests else ""
            outcome = Outcome(result)
        outcome.pack_texts()
        return outcome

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
        from migrator.analysis.names.project import Project

        return Project(self._source.modules, self._module_text)

    def _module_text(self, path: str) -> str | None:
        data = read_module(f"{self._source.context}/{path}")
        try:
            text = None if data is None else decode(data).text
        except EncodingError:
            return None
        if path not in self._too_large:
            self._too_large[path] = path.endswith(".py") and has_too_much_code(text or "")
        return None if self._too_large[path] else text


def failed(path: str, rule: str, message: str, line: int = 1) -> Outcome:
    return Outcome(FileResult(path, Status.FAILED, findings=[Finding(line, rule, message)]))


def carried_over(source: Input, entry: Entry) -> Outcome:
    """The outcome of an entry that is not migrated."""
    if entry.problem:
        return failed(entry.path, "unreadable", f"cannot be listed: {entry.problem}")
    result = FileResult(entry.path, Status.COPIED)
    if entry.kind is Kind.LINK and _leads_to_tensorflow_code_elsewhere(source, entry):
        message = "links to a file outside the tree, which was not migrated; migrate that file too"
        result.findings.append(Finding(1, "link", message))
    return Outcome(result)


def _leads_to_tensorflow_code_elsewhere(source: Input, link: Entry) -> bool:
    target = os.path.realpath(source.root / link.path)
    return (
        link.path.endswith((".py", ".ipynb"))
        and not target.startswith(os.path.join(source.context, ""))
        and os.path.isfile(target)
        and b"tensorflow" in (read_module(source.root / link.path) or b"")
    )
